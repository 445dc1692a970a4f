"""Rules written as data: by program, subcommand, option and text."""

from __future__ import annotations

from ..scene import Finding
from ..shell.unknown import is_known, is_open
from ..startup import load

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from ..scene import Scene
    from ..shell.calls import Call

_SWITCHED_OFF = ("false", "none", "0")


def check(scene: Scene) -> Iterator[Finding]:
    for call in scene.calls:
        for pattern in scene.policy.patterns.get(call.program, ()):
            if _applies(pattern, call, guess=False):
                yield Finding(pattern["rule"], f"`{_brief(call)}` would run.", call)
            elif not is_known("".join(call.args)) and _applies(pattern, call, guess=True):
                detail = f"`{_brief(call)}` depends on a value that cannot be known."
                yield Finding(pattern["rule"], detail, call, certain=False)


def _brief(call: Call) -> str:
    return " ".join(word if len(word) <= 60 else "…" for word in [call.program, *call.args[:8]])


def _applies(pattern: dict[str, Any], call: Call, *, guess: bool) -> bool:
    subcommands = [subcommand.split() for subcommand in pattern["subcommand"]] or [[]]
    if not any(
        _begins_with(call.args, words, guess and "**" not in words) for words in subcommands
    ):
        return False
    if call.wants_help() or any(_has_option(call.args, option) for option in pattern["unless"]):
        return False
    if pattern["options"] and not any(
        _has_option(call.args, option) for option in pattern["options"]
    ):
        return False
    if not pattern["text"]:
        return True
    import re

    given = load("shell.scripts").code_of(call.stdin)
    return any(
        re.search(pattern["text"], text)
        for text in ("\n".join(call.args), given)
        if text or not call.args
    )


def _begins_with(args: list[str], wanted: list[str], guess: bool) -> bool:
    """Whether the operands begin with these words.

    There is no table of options here, so a word after an option is tried both as the option's
    value and as an operand. With `guess`, an unknown operand may be any word.
    """
    reached = {0}  # how many of the wanted words have been matched, on each reading
    after_option = False
    for index, word in enumerate(args):
        reached |= {count + 1 for count in reached if wanted[count : count + 1] == ["**"]}
        if len(wanted) in reached or not reached:
            break
        if word.startswith(("-", "+")):
            after_option = "=" not in word
            continue
        if guess and is_open(word[:1]) and not after_option and len(word) == 1:
            if index == len(args) - 1:
                return True
            advanced = {count + 1 for count in reached if len(wanted) > 1}
        else:
            advanced = {count + 1 for count in reached if _matches(word, wanted[count])}
        reached = advanced | {count for count in reached if after_option or wanted[count] == "**"}
        after_option = False
    return len(wanted) in reached


def _matches(word: str, pattern: str) -> bool:
    return word == pattern or ("*" in pattern and bool(load("shell.globs").matches(word, pattern)))


def _has_option(args: list[str], wanted: str) -> bool:
    """`-f` is also found in `-rf`, and `--name=value` also as `--name value`."""
    name, needs_value, value = wanted.partition("=")
    for word, following in zip(args, [*args[1:], ""], strict=False):
        given, equals, attached = word.partition("=")
        if word == "--":
            break
        if given == name:
            if (
                _matches(attached if equals else following, value)
                if needs_value
                else attached not in _SWITCHED_OFF
            ):
                return True
        elif (
            len(wanted) == 2
            and word[:1] == "-"
            and word[1:].isalpha()
            and len(word) < 6
            and name[1] in word
        ):
            return True
    return False
