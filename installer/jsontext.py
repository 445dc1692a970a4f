"""Edits JSON as text, so that every byte outside the edit stays as it is.

Removing what was inserted gives back the original text.
"""

import json
import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NoReturn

Key = str | int
_SPACE = re.compile(r"[ \t\r\n]*")
_STRING_OR_CONSTANT = re.compile(r'"(?:[^"\\]|\\.)*+"|(-?Infinity|NaN)')


class _NotJson(ValueError):
    pass


def _reject(constant: str) -> NoReturn:
    raise _NotJson


# Like JavaScript, which has one kind of number and no limit on its digits.
_DECODER = json.JSONDecoder(
    parse_constant=_reject,
    parse_int=lambda digits: int(digits) if len(digits) < 99 else float(digits),
)


def _skip(text: str, position: int) -> int:
    match = _SPACE.match(text, position)
    return match.end() if match else position


@dataclass
class Node:
    text: str  # the whole document
    value: Any
    start: int
    end: int
    key: Key = ""
    member_start: int = 0  # of the key in an object, and of the value in an array

    @cached_property
    def children(self) -> list["Node"]:
        found: list[Node] = []
        text, position = self.text, _skip(self.text, self.start + 1)
        while isinstance(self.value, dict | list) and position < self.end - 1:
            member_start = position
            key: Key = len(found)
            if isinstance(self.value, dict):
                key, position = _DECODER.raw_decode(text, position)
                position = _skip(text, _skip(text, position) + 1)
            value, end = _DECODER.raw_decode(text, position)
            found.append(Node(text, value, position, end, key, member_start))
            position = _skip(text, _skip(text, end) + 1)
        return found

    def all(self, key: Key) -> list["Node"]:
        return [child for child in self.children if child.key == key]

    def find(self, *path: Key) -> "Node | None":
        """Of two equal keys the last one counts, as it does for Claude Code."""
        node = self
        for key in path:
            if not (matches := node.all(key)):
                return None
            node = matches[-1]
        return node

    @property
    def line(self) -> int:
        return self.text.count("\n", 0, self.member_start) + 1

    @property
    def inside(self) -> str:
        return self.text[self.start + 1 : self.end - 1]


def parse(text: str) -> Node:
    """Raises json.JSONDecodeError, which has the line and column."""
    try:
        value = _DECODER.decode(text)
    except _NotJson:
        position = next(match.start() for match in _STRING_OR_CONSTANT.finditer(text) if match[1])
        raise json.JSONDecodeError("Expecting value", text, position) from None
    except RecursionError:
        raise json.JSONDecodeError("Nested too deeply", text, 0) from None
    start = _skip(text, 0)
    return Node(text, value, start, len(text.rstrip(" \t\r\n")), member_start=start)


def _margin(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _render(value: Any, unit: str | None, line_start: str) -> str:
    return json.dumps(value, indent=unit).replace("\n", line_start)


def _style(root: Node) -> tuple[str | None, str]:
    """One level of indentation, or None in a document on one line; and the line ending."""
    newline = "\r\n" if "\r\n" in root.text else "\n"
    if not root.children:
        return "  ", newline
    on_own_lines = (
        "\n" in root.inside.strip() or "\n" in root.text[root.start : root.children[0].member_start]
    )
    return (
        _margin(root.text, root.children[-1].member_start) or "  "
    ) if on_own_lines else None, newline


def insert(
    root: Node, container: Node, value: Any, key: str | None = None, *, first: bool = False
) -> str:
    text = root.text
    unit, newline = _style(root)
    name = "" if key is None else json.dumps(key) + ": "
    if not container.children:
        outer = "" if unit is None else newline + _margin(text, container.start)
        inner = outer + (unit or "")
        member = inner + name + _render(value, unit, inner) + outer
        return text[: container.start + 1] + member + text[container.end - 1 :]
    neighbour = container.children[0 if first else -1]
    before = text[: neighbour.member_start]
    gap = before[len(before.rstrip(" \t\r\n")) :]
    if "\n" in gap:
        gap = newline + gap.rpartition("\n")[2]
    member = name + _render(value, unit if "\n" in gap else None, gap)
    if first:
        return f"{before}{member},{gap or ' '}{text[neighbour.member_start :]}"
    return f"{text[: neighbour.end]},{gap or ' '}{member}{text[neighbour.end :]}"


def remove(container: Node, child: Node, inside: str = "") -> str:
    """`inside` is the white space to leave in a container that becomes empty."""
    text, siblings = container.text, container.children
    index = next(i for i, sibling in enumerate(siblings) if sibling is child)
    if len(siblings) == 1:
        return text[: container.start + 1] + inside + text[container.end - 1 :]
    if index == 0:
        return text[: child.member_start] + text[siblings[1].member_start :]
    return text[: siblings[index - 1].end] + text[child.end :]


def replace(text: str, replacements: list[tuple[Node, Any]]) -> str:
    """New values, on one line each, for nodes that do not overlap."""
    pieces, position = [], 0
    for node, value in sorted(replacements, key=lambda pair: pair[0].start):
        pieces += [
            text[position : node.start],
            json.dumps(value, ensure_ascii=text[node.start : node.end].isascii()),
        ]
        position = node.end
    return "".join(pieces) + text[position:]
