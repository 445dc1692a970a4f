"""Each option table against the help text of the program that is installed here."""

import re
import shutil

import pytest

from hookwright.guards.checks.gh_merge import API_OPTIONS
from hookwright.guards.checks.git.options import OPTIONS as GIT
from hookwright.guards.checks.install.managers import MANAGERS
from hookwright.guards.shell import batches, files, find, search, transfers
from hookwright.guards.shell.options import Arguments
from hookwright.guards.shell.wrappers import WRAPPERS

WRAPPED = "env sudo time timeout nice stdbuf ionice flock watch su"
# A complete table has every option that takes a value: a missed one would hide a command or path.
COMPLETE = {
    **{f"{name} --help": WRAPPERS[name].options for name in WRAPPED.split()},
    **{
        f"{name} --help": files.SIMPLE[name][1]
        for name in "rm rmdir shred head tail cut chmod chown mkdir touch truncate".split()
    },
    **{f"{name} --help": transfers.OPTIONS[name] for name in ("cp", "mv", "ln", "install")},
    **{f"git {verb} -h": GIT[verb] for verb in GIT.keys() - {"stash", "worktree", "branch"}},
    "xargs --help": batches.XARGS_OPTIONS,
    "grep --help": search.GREP_OPTIONS,
    "sed --help": files.SED_OPTIONS,
    "gh api --help": API_OPTIONS,
}
# These gain options often. One that the table lacks leads at worst to a question.
PARTIAL = {
    **{f"{name} --help": transfers.OPTIONS[name] for name in ("wget", "tar", "rsync")},
    "curl --help all": transfers.OPTIONS["curl"],
    "git branch -h": GIT["branch"],
    "git stash push -h": GIT["stash"],
    "rg -h": search.RG_OPTIONS,
    "fdfind --help": find.FD_OPTIONS,
    "pip install --help": MANAGERS["pip"].options,
    "uv run --help": WRAPPERS["uv"].options,
    "uv add --help": MANAGERS["uv"].options,
    "uv pip install --help": MANAGERS["uv"].options,
    "uv tool run --help": MANAGERS["uvx"].options,
}
# The help text says that it needs a value, and the program takes only an attached one.
MISDOCUMENTED = {"xargs --help": {"--max-lines"}, "sudo --help": {"--preserve-env"}}
FORM = r"-[^\s,]+(?: [^\s,-][^\s,]*)?"
LINE = re.compile(rf"^ {{1,8}}({FORM}(?:, +{FORM})*)(?:  |\.\.\.|$| [a-z]+ [a-z])", re.MULTILINE)
VALUE = re.compile(r"-[\w-]+(=| [A-Z<(]| \[\(| (strings?|key\S+|duration|file|names)$)")


def documented(text):
    """Each spelling, and whether the next word is its value."""
    for entry in LINE.findall(text.replace("[no-]", "")):
        forms = re.split(r", +", entry)
        takes_value = any(map(VALUE.match, forms))
        for form in forms:
            if name := re.match(r"(--[a-z][\w-]*|-[A-Za-z0](?![\w-]))(\[)?", form):
                yield name[1], takes_value and not name[2]


def swallows(option, table):
    return "word" not in Arguments([option, "word"], table).operands


@pytest.mark.parametrize("command", sorted(COMPLETE | PARTIAL))
def test_table_agrees_with_the_manual(box, command):
    program, *args = command.split()
    if not (path := shutil.which(program, path="/usr/bin:/bin") or shutil.which(program)):
        pytest.skip(f"{program} is not installed")
    done = box.execute([path, *args], env={"COLUMNS": "200"})
    options = documented(done.stdout + done.stderr)
    options = [option for option in options if option[0] not in MISDOCUMENTED.get(command, ())]
    if len(options) < 3:
        pytest.skip(f"this {program} has no help in GNU's layout")
    table = (COMPLETE | PARTIAL)[command]
    valued = {name for name, takes_value in options if takes_value}
    assert [name for name, _ in options if name not in valued and swallows(name, table)] == []
    if command in COMPLETE:
        assert [name for name in sorted(valued) if not swallows(name, table)] == []


@pytest.mark.parametrize(
    ("words", "options", "operands"),
    [
        ("-rf a", {"--recursive": [""], "--force": [""]}, ["a"]),
        ("a --rec", {"--recursive": [""]}, ["a"]),
        ("-- -f a", {}, ["-f", "a"]),
        ("-fn3 a", {"--force": [""], "--lines": ["3"]}, ["a"]),
        ("--li 3 --lines=4 -n -f", {"--lines": ["3", "4", "-f"]}, []),
        ("-i a -i.bak", {"--in-place": ["", ".bak"]}, ["a"]),
        ("--arg name value -", {"--arg": ["value"]}, ["-"]),
        ("--f a", {"--f": [""]}, ["a"]),
    ],
)
def test_bundles_abbreviations_and_separator(words, options, operands):
    table = "~ -r|--recursive -f|--force --file= -n|--lines= -i|--in-place? --arg=="
    arguments = Arguments(words.split(), table)
    assert (arguments.options, arguments.operands) == (options, operands)
