"""A Claude Code settings file, read strictly and edited reversibly."""

import json
from pathlib import Path
from typing import Any

from . import jsontext
from .errors import Problem
from .jsontext import Node

# What an install found at each place where it inserted: None if the container did not exist, or
# else the white space inside it. The empty pointer is the top-level object.
Notes = dict[str, str | None]
WHOLE_FILE = "file"  # a note of the same kind, for a file that was missing or blank
_ERRORS = "surrogateescape"


class InvalidSettings(Problem):
    def __init__(self, path: Path, line: int, column: int, cause: str) -> None:
        super().__init__(
            f"{path}, line {line}, column {column}: {cause}.",
            "Claude Code ignores such a file altogether, with its hooks and permission rules. "
            "Correct it and try again. Nothing was written.",
        )
        self.line, self.column, self.cause = line, column, cause


def _explain(error: json.JSONDecodeError) -> str:
    rest, before = error.doc[error.pos :], error.doc[: error.pos].rstrip()
    if rest.startswith(("//", "/*", "#")):
        return "JSON allows no comments"
    if "trailing comma" in error.msg or (before.endswith(",") and rest.startswith(("}", "]"))):
        return "JSON allows no trailing comma"
    if not rest.strip() or error.msg.startswith("Unterminated"):
        return "the file is cut off"
    return f"not valid JSON ({error.msg.removesuffix(' at')})"


class Settings:
    def __init__(self, path: Path, data: bytes | None, notes: Notes | None = None) -> None:
        self.path = path
        self.notes = {} if notes is None else notes
        self.encoding = json.detect_encoding(data or b"")
        try:
            text = (data or b"").decode(self.encoding, _ERRORS)
            if self.encoding not in ("utf-8", "utf-8-sig", "utf-16") or text.encode(
                self.encoding, _ERRORS
            ) != (data or b""):
                raise UnicodeError
        except UnicodeError:
            raise InvalidSettings(path, 1, 1, "the file is not UTF-8 text") from None
        self.original, self.blank = data, None if text.strip(" \t\r\n") else text
        try:
            self.root = jsontext.parse("{}\n" if self.blank is not None else text)
        except json.JSONDecodeError as error:
            raise InvalidSettings(path, error.lineno, error.colno, _explain(error)) from None
        if not isinstance(self.root.value, dict):
            raise self._invalid(self.root, "the top level must be an object")

    def _invalid(self, node: Node, cause: str) -> InvalidSettings:
        column = node.start - self.root.text.rfind("\n", 0, node.start)
        return InvalidSettings(self.path, node.line, column, cause)

    @property
    def values(self) -> dict[str, Any]:
        return dict(self.root.value)

    def data(self) -> bytes | None:
        """None if there should be no file."""
        if self.blank is None:
            return self.root.text.encode(self.encoding, _ERRORS)
        return None if self.original is None else self.blank.encode(self.encoding, _ERRORS)

    def set_text(self, text: str) -> None:
        self.root, self.blank = jsontext.parse(text), None

    def add(self, path: tuple[str, ...], item: Any, *, first: bool = False) -> None:
        """Add an item to the list at `path`, making what is missing on the way there."""
        if self.blank is not None:
            self.notes[WHOLE_FILE] = None if self.original is None else self.blank
        container, depth = self.root, 0
        while depth < len(path) and (child := container.find(path[depth])):
            container, depth = child, depth + 1
            kind, name = (list, "a list") if depth == len(path) else (dict, "an object")
            if not isinstance(container.value, kind):
                raise self._invalid(container, f"`{'.'.join(path[:depth])}` must be {name}")
        if not container.children:
            self.notes["/".join(path[:depth])] = container.inside
        if depth == len(path):
            self.set_text(jsontext.insert(self.root, container, item, first=first))
            return
        value: Any = [item]
        for key in reversed(path[depth + 1 :]):
            value = {key: value}
        self.notes.update({"/".join(path[:end]): None for end in range(depth + 1, len(path) + 1)})
        self.set_text(jsontext.insert(self.root, container, value, path[depth]))

    def remove(self, chain: list[Node]) -> None:
        """Remove the last of a chain of nodes from the root down, and what only existed for it."""
        while True:
            *chain, child = chain
            container = chain[-1]
            pointer = "/".join(str(node.key) for node in chain[1:])
            inside = self.notes.get(pointer)
            # Emptying the last of two equal keys is safe; removing it would wake the other.
            is_needed = (
                len(chain) == 1 or inside is not None or len(chain[-2].all(container.key)) > 1
            )
            if len(container.children) > 1 or is_needed:
                break
        self.set_text(jsontext.remove(container, child, inside or ""))
        if not self.root.children:
            self._restore_absence()

    def _restore_absence(self) -> None:
        if self.notes.get(WHOLE_FILE) is not None:
            self.blank = self.notes[WHOLE_FILE]
        elif WHOLE_FILE in self.notes or not (self.notes or self.path.is_symlink()):
            self.original, self.blank = None, ""

    def for_display(self) -> str:
        """The text with every value under an `env` key hidden."""
        hidden, pending = [], [self.root]
        while pending:
            node = pending.pop()
            if node.key == "env":
                hidden += node.children if isinstance(node.value, dict) else [node]
            elif (
                "env" in node.text[node.start : node.end]
                or "\\u" in node.text[node.start : node.end]
            ):
                pending += node.children
        return (
            jsontext.replace(self.root.text, [(node, "***") for node in hidden])
            if self.blank is None
            else ""
        )
