"""Warnings about the user's other hooks, which are read and never run."""

import os
import re
import shlex
import shutil
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path

from ...guards.limits import CannotJudge
from ...guards.paths import read_text, within
from ...guards.shell import surveys
from ...guards.shell.calls import Call
from ...guards.shell.options import Arguments
from ...guards.shell.scripts import SHELLS
from ...guards.shell.unknown import is_known
from .. import handlers, jsontext
from ..handlers import Registration
from ..plan import Plan
from ..settings import Settings
from . import validity
from .facts import Facts, Source
from .findings import Finding, finding

VARIABLE = "CLAUDE_PROJECT_DIR"
# Hooks are read as if the project's path had a space in it, and the agent had changed folder.
_BEFORE_SPACE, _AFTER_SPACE = "/hookwright-project", "with-a-space"
_PROJECT, _ELSEWHERE = f"{_BEFORE_SPACE} {_AFTER_SPACE}", "/hookwright-elsewhere"
_INTERPRETERS = (
    "sh",
    "bash",
    "zsh",
    "dash",
    "python",
    "node",
    "bun",
    "ruby",
    "perl",
    "tsx",
    "source",
    ".",
)
_BUILTINS = frozenset(
    ": . [ < > >> alias break builtin cd command continue declare echo eval exec exit export "
    "false getopts hash kill local popd printf pushd pwd read return set shift shopt source test "
    "trap true type ulimit umask unset wait".split()
)
Fault = tuple[str, str]  # a finding, and what it is about


def _theirs(settings: Settings | None) -> list[Registration]:
    found = handlers.every_handler(settings) if settings else ()
    return [
        each
        for each in found
        if isinstance(each.handler.get("command"), str)
        and not each.shadowed
        and not handlers.role_of(each.handler)
        and each.handler.get("shell") != "powershell"
    ]


def check(facts: Facts) -> Iterator[Finding]:
    hooks = [(source, found) for source in facts.sources for found in _theirs(source.settings)]
    texts = [_shell_text(found) for _, found in hooks]
    inspector = _Inspector(facts)
    for (source, found), text, calls in zip(
        hooks, texts, surveys.survey(texts, _ELSEWHERE, {VARIABLE: _PROJECT}), strict=True
    ):
        for name, subject in dict.fromkeys(inspector.faults(found, text, calls)):
            line = (found.node.find("command") or found.node).line
            yield finding(name, source.path, line, subject=subject)
    for source in facts.sources:
        yield from _stray_events(source)


def _shell_text(found: Registration) -> str:
    """With `args` there is no shell, and only the variable in braces is replaced."""
    command, args = str(found.handler["command"]), found.handler.get("args")
    if not isinstance(args, list):
        return command
    return shlex.join(str(word).replace(f"${{{VARIABLE}}}", _PROJECT) for word in [command, *args])


def _stray_events(source: Source) -> Iterator[Finding]:
    if source.settings is None:
        return
    for node in source.settings.root.children:
        if node.key in validity.events():
            yield finding("event-outside-hooks", source.path, node.line, event=str(node.key))
    hooks = source.settings.root.find("hooks")
    for node in hooks.children if hooks else ():
        event = str(node.key)
        close = get_close_matches(event, validity.events(), 1, 0.65)
        if close and close[0] != event:
            yield finding("event-unknown", source.path, node.line, event=event, close=close[0])


class _Inspector:
    def __init__(self, facts: Facts) -> None:
        self.project = str(facts.project)
        self.path = facts.settings_env().get("PATH", (os.environ.get("PATH", ""),))[0]
        self.programs: dict[str, str | None] = {}

    def faults(self, found: Registration, text: str, calls: list[Call]) -> Iterator[Fault]:
        sources = {"The command": text}
        tested = {
            word
            for call in calls
            if call.program in ("command", "which", "type", "hash", "test", "[")
            for word in call.args
        }
        for call in calls:
            if any(word.endswith(_BEFORE_SPACE) for word in call.argv) and call.program not in (
                "echo",
                "printf",
            ):
                yield "hook-unquoted", ""
            argv = (
                "\0".join(call.argv)
                .replace(f"{_BEFORE_SPACE}\0{_AFTER_SPACE}", _PROJECT)
                .split("\0")
            )
            script = _script(argv, call.program)
            if script and is_known(script + call.cwd):
                optional = any(
                    within(script, word) for word in tested if "/" in word or "." in word
                )
                yield from self._script_faults(call, script, argv, optional, sources)
            # Inside npx, uv and their like, a program is found in other places.
            is_direct = all(label in (*SHELLS, "env") for label in call.via)
            name = argv[0]
            if (
                is_direct
                and is_known(name)
                and "/" not in name
                and name not in (*_BUILTINS, *tested)
            ):
                if name not in self.programs:
                    self.programs[name] = shutil.which(name, path=self.path)
                if not self.programs[name]:
                    yield "hook-program-missing", name
        for subject, source in sources.items():
            yield from _logic_faults(found, subject, source)

    def _script_faults(
        self, call: Call, script: str, argv: list[str], optional: bool, sources: dict[str, str]
    ) -> Iterator[Fault]:
        if VARIABLE in script:
            yield "hook-not-expanded", ""
            return
        if not script.startswith("/") and call.cwd == _ELSEWHERE:
            yield "hook-relative-path", script
        path = os.path.join(call.cwd, script)
        for placeholder in (_PROJECT, _BEFORE_SPACE, _ELSEWHERE):
            path = (
                path.replace(placeholder, self.project, 1) if path.startswith(placeholder) else path
            )
        shown = os.path.normpath(path).removeprefix(self.project + "/")
        if not os.path.exists(path):
            yield from [("hook-script-missing", shown)] * (not optional)
            return
        if script == argv[0] and not os.access(path, os.X_OK):
            yield "hook-not-executable", shown
        try:
            sources[shown] = text if "\0" not in (text := read_text(path, 1 << 20)) else ""
        except (OSError, CannotJudge):
            return  # Too large to be a script, or not ours to read.


def _script(argv: list[str], program: str) -> str | None:
    if program in _INTERPRETERS and len(argv) > 1:
        arguments = Arguments(
            argv[1:], "-c= -e= -E= -m= -p= --eval= -o= -W= -X= -r=", in_order=True
        )
        word = "".join(arguments.operands[arguments.first == "run" :][:1])
        is_file = "/" in word or "." in word
        return (
            word if is_file and not arguments.has("-c", "-e", "-E", "-m", "-p", "--eval") else None
        )
    return argv[0] if "/" in argv[0] else None


def _logic_faults(found: Registration, subject: str, source: str) -> Iterator[Fault]:
    code = re.sub(r"(?m)^\s*(#|//).*", "", source)
    if re.search(r"(\$\{?|env\w*\W{1,3}(get\W+)?)CLAUDE_TOOL_(INPUT|NAME)", code) and not re.search(
        r"CLAUDE_TOOL_\w+=|CLAUDE_TOOL_\w+:-\$\(", code
    ):
        yield "hook-unset-variable", subject
    if found.event != handlers.GUARD_EVENT:
        return
    if re.search(r"""decision\W{1,8}approve\b""", code):
        yield "hook-approves", subject
    blocks_properly = re.search(
        r"""(exit|return)[ (]+2\b|["']\W?(deny|block)\W?["']""", code + found.handler["command"]
    )
    means_to_block = re.search(
        r"(?i)block|denied|deny|refus|forbid|not allowed|danger|prohibit|tool_input|rm -rf", code
    )
    if (
        re.search(r"exit[ (]+1\b", code)
        and means_to_block
        and not blocks_properly
        and found.handler.get("onFailure") != "block"
    ):
        yield "hook-exit-1", subject


def quote_project_dir(plan: Plan, path: Path) -> None:
    settings = Settings(path, plan.read(path))
    nodes = [
        found.node.all("command")[-1] for found in _theirs(settings) if "args" not in found.handler
    ]
    nodes = [node for node in nodes if VARIABLE in node.value]
    quoted = surveys.with_quotes([node.value for node in nodes], VARIABLE)
    if changes := [
        (node, text) for node, text in zip(nodes, quoted, strict=True) if text != node.value
    ]:
        settings.set_text(jsontext.replace(settings.root.text, changes))
        plan.write(path, settings.data())
