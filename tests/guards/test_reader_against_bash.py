"""Generated commands really run, over logging stand-ins in a throwaway folder."""

import re
import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hookwright.guards.shell import reader
from hookwright.guards.shell.unknown import is_known
from support import Sandbox, write

STAND_IN = """#!/bin/sh
line=$(printf '%s\\037' "$(pwd -P)" "${{0##*/}}" "$@")
printf '%s\\036' "$line" >>'{log}'
echo {output}
exit {code}
"""
STAND_INS = {"yep": ("out", 0), "nope": ("'two words'", 1)}

LITERALS = [
    "a", "-x", "'b c'", '"d  e"', r"f\ g", r"$'h\ti'", "''", '"it\'s"', r"\$A", "'$A'", "é日",
    "{1,2}", "x{a,{b,c}}", "{1..3}", "{a}", "*.txt", "'*.txt'", "sub/*", "no*match", "?.txt",
    "[ab].txt", "*/", "~", "~/x", "'~'", "$A", '"$A"', "$B", '"x${B}y"', "${A:-z}", "${U:-z z}",
    '"${U:-z z}"', "${A:+set}", "${B%c}", "${B#*b}", "${B/b/q}", "${B:1:2}", "${#B}", "${A^^}",
    '"${L[@]}"', "${L[@]}", '"${L[*]}"', "${L[1]}", "${#L[@]}", '"$@"', "$1", "$#", '"$PWD"',
    "$(pwd)", "$((1+2))", "$i", '"$i"', "`echo q r`", '"$(printf %s-%s a b)"', "$(basename /a/b)",
    "$(dirname sub/c.txt)", "$(ls sub)", "a\\\nb",
]  # fmt: skip
STEPS = [
    "A=1", "A='p q'", "B=abc", "A=$B", "B=$A$A", "A+=z", "export A=e", "export B", "unset A",
    "L=(m 'n o')", "L+=(p)", "cd sub", "cd ..", "cd missing", "cd ~", "cd ~/sub/deep", "cd -",
    "pushd sub >/dev/null", "popd >/dev/null", "set -- s 't u'", "shift", "true", "false",
    '[ -n "$A" ]', '[[ $B == a* ]]', "[ -d sub ]", ": ${U:=v}", "read A <<< 'r s'", "IFS=b",
]  # fmt: skip
WRAPPERS = ["", "", "", "command", "env A=w", "A=pre", "timeout 9", "nice -n 1", "env -C /"]
FORMS = [
    "{0}; {1}", "{0}\n{1}", "{{ {0}; }} && {{ {1}; }}", "{0} && {1}", "{0} || {1}",
    "{{ {0}; }} | {{ {1}; }}", "( {0} ); {1}", "if {0}; then {1}; else {2}; fi",
    "if ! {{ {0}; }}; then {1}; fi", "for i in x 'y z'; do {0}; done; {1}",
    "for i in *.txt; do {0}; continue; {1}; done",
    "for ((n{name}=0; n{name}<3; n{name}++)); do {0}; done",
    "while {0}; do {1}; break; done", "for i in $(nope); do {0}; done",
    "case $A in 1) {0};; p*) {1};; *) {2};; esac", "A=$( {0} ); {1}", "yep <( {0} ); wait $!",
    "printf 'k\\nl m\\n' | while read -r i; do {0}; done", "{{ {0}; }} >/dev/null 2>&1",
    "{{ {0}; }} & wait", "( {0}; exit; {1} )",
    "f{name}() {{ local A=loc; {0}; }}; f{name} arg; {1}",
    "bash -c {quoted} name arg", "eval {quoted}", "echo {quoted} | bash", "bash <<< {quoted}",
    "( trap {quoted} EXIT; {1} )", "echo j k | xargs yep; {0}", "echo j | xargs -I% yep a%b",
    "find ~/sub -name '*.txt' -exec yep {{}} \\;",
]  # fmt: skip

calls = st.builds(
    lambda wrapper, program, words: " ".join([wrapper, program, *words]).strip(),
    st.sampled_from(WRAPPERS),
    st.sampled_from(list(STAND_INS)),
    st.lists(st.sampled_from(LITERALS), max_size=3),
)


def combine(form, parts):
    return form.format(*parts, quoted=shlex.quote(parts[0]), name=len(parts[0]))


commands = st.recursive(
    calls | st.sampled_from(STEPS),
    lambda inner: st.builds(combine, st.sampled_from(FORMS), st.tuples(inner, inner, inner)),
    max_leaves=9,
)


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    box = Sandbox(tmp_path_factory.mktemp("bash"))
    write(box.home, dict.fromkeys(["a.txt", "b.txt", "sub/c.txt", "sub/deep/d.txt"], ""))
    for name, (output, code) in STAND_INS.items():
        write(box.bin, {name: STAND_IN.format(log=box.root / "log", output=output, code=code)})
    return box


def predicts(call, folder, argv):
    if is_known(call.cwd) and call.disk.locate(call.cwd, ".") != folder:
        return False
    if is_known("".join(call.argv)):
        return call.argv == argv
    # An unknown value may be any text, and any number of words; next to a glob, any matches.
    pattern = "".join(re.escape(c) if is_known(c) else ".*" for c in "".join(call.argv))
    return bool(re.fullmatch(pattern, "".join(argv), re.DOTALL))


@given(st.lists(commands, min_size=1, max_size=3), calls)
def test_every_call_that_bash_makes_was_predicted(stage, steps, last):
    command = "\n".join([*steps, last])
    log = stage.root / "log"
    log.write_text("")
    with stage.environment():
        reading = reader.read(command, str(stage.home))
    stage.execute(["bash", "-c", command], cwd=stage.home)

    assert not reading.gaps
    if any(call.unknown_code for call in reading.calls):
        return
    for record in log.read_text().split("\x1e")[:-1]:
        folder, *argv = record.split("\x1f")[:-1]
        candidates = [call for call in reading.calls if call.program == argv[0]]
        found = any(predicts(c, folder, argv) or may_glob(c, argv) for c in candidates)
        assert found, (command, folder, argv, [(c.cwd, c.argv) for c in candidates])


def may_glob(call, argv):
    """In a folder that is unknown, so is what a glob matches."""
    return not is_known(call.cwd) and bool(re.search(r"[*?\[]", "".join(call.argv)))
