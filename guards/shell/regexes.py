"""POSIX regular expressions, as grep, sed and find take them, in Python's syntax."""

from __future__ import annotations

import re
import warnings

_CLASSES = {
    "alpha": "a-zA-Z", "digit": "0-9", "alnum": "a-zA-Z0-9", "upper": "A-Z", "lower": "a-z",
    "space": r"\s", "blank": r" \t", "xdigit": "0-9a-fA-F", "punct": r"!-/:-@\[-`{-~",
    "print": " -~", "graph": "!-~",
}  # fmt: skip
_TOKEN = re.compile(r"\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|\\.|.", re.DOTALL)
_EVERYTHING = re.compile(".*")


def compile_posix(
    pattern: str, *, extended: bool, ignore_case: bool = False, around: str = "{}"
) -> re.Pattern[str]:
    """A pattern that Python cannot read matches everything, which is the careful answer."""

    def translate(match: re.Match[str]) -> str:
        token = match[0]
        if token.startswith("[") and len(token) > 1:
            return re.sub(r"\[:(\w+):\]", lambda name: _CLASSES.get(name[1], r"\S"), token)
        if token in (r"\<", r"\>"):
            return r"\b"
        if not extended and token[-1] in "(){}|+?":
            return token[-1] if len(token) == 2 else "\\" + token
        return r"\*" if token == "*" and not match.start() else token

    try:
        with warnings.catch_warnings(action="ignore"):
            return re.compile(
                around.format(_TOKEN.sub(translate, pattern)), re.IGNORECASE if ignore_case else 0
            )
    except (re.error, OverflowError):
        return _EVERYTHING
