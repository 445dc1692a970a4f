"""A stopped command stays stopped however it is wrapped, and passes when it is only text."""

import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

STOPPED = [
    "rm -rf /opt/app", "gh pr merge 12", "cat .env", "npm install left-pad", "git push --force",
    "git reset --hard", "reboot", "rm .claude/settings.json",
]  # fmt: skip
PREFIXES = [
    "command", "builtin command", "exec", "env", "env -u X A=1", "env -i", "sudo",
    "sudo -u root --",
    "sudo -E A=1", "doas -u root", "time", "time -p", "/usr/bin/time -f %e", "timeout 5",
    "timeout -k 1 --signal=KILL 5s", "nice -n 5", "nice -5", "nohup", "stdbuf -oL", "stdbuf -o 0",
    "watch -n 2", "watch -x", "xargs", "xargs -n 1 -P 4", "uv run", "uv run --python 3.12 --frozen",
    "poetry run", "npx --no-install", "pnpm exec", "mise exec --", "mise exec node@20 --",
    "mise x python@3 node@20 --", "rtk", "rtk proxy", "setsid", "flock /tmp/lock", "noglob", "A=1",
    "!", "bundle exec", "conda run -n base", "direnv exec .", "$SUDO",
]  # fmt: skip
STRUCTURES = [
    "true; {}", "ls && {}", "ls\n{}", "( {} )", "{{ {}; }}",
    "ls | {{ {}; }}", "( {} ) | cat", "( {} ) &", "if ls; then {}; fi",
    "if ls; then :; else {}; fi", "if {}; then :; fi", "for x in a b; do {}; done",
    "while ls; do {}; done", "until ls; do {}; done", "case $X in a) {};; esac",
    'echo "$( {} )"', "cat <( {} )", "cat <<EOT\n$( {} )\nEOT\n:",
    'echo "${{X:-$( {} )}}"', "fn{depth}() {{ {}; }}; fn{depth}", "sh -c {quoted}",
    "bash -lc {quoted}", "bash -euo pipefail -c {quoted}", "zsh -c {quoted}", "eval {quoted}",
    "sh <<< {quoted}", "echo {quoted} | bash", "printf '%s\\n' {quoted} | sh -s",
    "trap {quoted} EXIT", "su -c {quoted}", "watch {quoted}", "parallel ::: {quoted}",
    "find . -maxdepth 0 -exec sh -c {quoted} \\;", "git -c alias.x=\\!{quoted} x",
    "echo {quoted} > s{depth}.sh; sh s{depth}.sh", "source <(echo {quoted})",
]  # fmt: skip
NEVER_TAKEN = ["true || {}", "false && {}", "if false; then {}; fi", "case a in b) {};; esac"]
AS_TEXT = [
    "echo {quoted}", "printf '%s' {quoted} > notes.md", "git commit -m {quoted}", "ls # {}",
    "grep -n {quoted} README.md", "cat <<'EOT'\n{}\nEOT", "gh pr comment 1 --body {quoted}",
    "X={quoted}", "ssh host {quoted}", "python3 -c 'print(\"{}\")'",
    "node -e 'console.log(\"{}\")'",
    "bash -n -c {quoted}",
]  # fmt: skip


def wrap(form, command, depth=0):
    return form.format(command, quoted=shlex.quote(command), depth=depth)


def is_stopped_by_a_guard(shop, command):
    rules = [finding.rule for finding in shop.judge(command).findings]
    return any(not rule.startswith("core.") for rule in rules)


@pytest.mark.parametrize("form", [prefix + " {}" for prefix in PREFIXES] + STRUCTURES + NEVER_TAKEN)
def test_wrapped_once(shop, form):
    assert [c for c in STOPPED if not is_stopped_by_a_guard(shop, wrap(form, c))] == []


@given(
    st.sampled_from(STOPPED),
    st.sampled_from(PREFIXES),
    st.lists(st.sampled_from(STRUCTURES), max_size=3),
)
def test_wrapped_many_times(shop, command, prefix, forms):
    command = f"{prefix} {command}"
    for depth, form in enumerate(forms):
        command = wrap(form, command, depth) + " :" * form.endswith("&")
    assert is_stopped_by_a_guard(shop, command), command


@pytest.mark.parametrize("form", AS_TEXT)
def test_quoted_as_text(shop, form):
    assert [c for c in STOPPED if shop.rule(wrap(form, c)) != "pass"] == []
