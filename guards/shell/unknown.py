"""Values that cannot be known.

Each is one private-use character, its mark, inside an ordinary string. Marks survive joining,
splitting and being parsed again by a nested shell, and each one remembers where it came from.
"""

from __future__ import annotations

from ..limits import enforce

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .calls import Call
    from .listing import Listing

ANY = "any"  # any text at all
OUTPUT = "output"  # what a call prints; `outputs.resolve` may be able to tell
SECRET = "secret"  # a credential, which is never looked at
NAME = "name"  # part of one file name, such as a date or a process id
BELOW = "below"  # a relative path that does not leave the folder before it

_FIRST, _COUNT = 0x104000, 0xBF00
_FLOOR = chr(_FIRST)


class Unknown:
    __slots__ = ("call", "inputs", "kind", "label", "listing")

    def __init__(
        self, kind: str, label: str, inputs: str, call: Call | None, listing: Listing | None
    ) -> None:
        self.kind = kind
        self.label = label
        self.inputs = inputs  # the text that it was computed from
        self.call = call
        self.listing = listing


_STRAY = Unknown(ANY, "?", "", None, None)
_unknowns: dict[str, Unknown] = {}
_marks: dict[object, str] = {}


def forget_all() -> None:
    """Marks are valid until the next command is read."""
    _unknowns.clear()
    _marks.clear()


def mark(
    kind: str,
    label: str,
    inputs: str = "",
    call: Call | None = None,
    listing: Listing | None = None,
) -> str:
    """The same arguments give the same mark, so `$$` equals `$$`."""
    key = kind, label, inputs, call, listing
    if key not in _marks:
        enforce(len(_marks), _COUNT, "unknown values")
        _marks[key] = chr(_FIRST + len(_marks))
        _unknowns[_marks[key]] = Unknown(*key)
    return _marks[key]


def is_known(text: str) -> bool:
    return text.isascii() or max(text) < _FLOOR


def unknowns(text: str) -> list[Unknown]:
    if text.isascii():
        return []
    return [_unknowns.get(char, _STRAY) for char in dict.fromkeys(text) if char >= _FLOOR]


def is_open(text: str) -> bool:
    """Whether the text could turn out to be anything, such as `..` or another word."""
    return any(unknown.kind not in (NAME, BELOW) for unknown in unknowns(text))


def listing_in(text: str) -> Listing | None:
    return next((u.listing for u in unknowns(text) if u.listing), None)


def replace(text: str, values: dict[Unknown, str]) -> str:
    marks = (char for char in set(text) if _unknowns.get(char) in values)
    return text.translate({ord(char): values[_unknowns[char]] for char in marks})


def show(text: str) -> str:
    """For people: each mark becomes its label, such as `$DIR`."""
    found = unknowns(text)
    return replace(text, {unknown: unknown.label for unknown in found}) if found else text


def producers(text: str) -> Iterator[Call]:
    """Every call whose output went into this text, however indirectly."""
    pending, seen = unknowns(text), set()
    while pending:
        unknown = pending.pop()
        if unknown not in seen:
            seen.add(unknown)
            pending += unknowns(unknown.inputs)
            if unknown.call:
                yield unknown.call
                pending += unknowns(unknown.call.incoming())
