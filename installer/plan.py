"""A list of file edits, which can be shown before it is applied."""

import difflib
import json
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..guards.credentials import mask
from ..guards.records import store
from ..guards.startup import digest
from . import ui
from .scopes import Scope, read
from .settings import Notes, Settings


@dataclass
class Receipt:
    """What an install found, so that uninstall can put it back. Kept outside the project."""

    path: Path
    files: dict[str, Notes] = field(default_factory=dict)
    folders: list[str] = field(default_factory=list)  # those that it made
    scopes: dict[str, list[str]] = field(default_factory=dict)  # each with the deny rules it added
    exists: bool = False
    wanted: bool = True

    @classmethod
    def load(cls, scope: Scope) -> "Receipt":
        name = f"receipts/{digest(os.fsencode(scope.folder))}.json"
        path = Path(store.path_of(name))
        try:
            values = json.loads(store.read(name))
            return cls(path, values["files"], values["folders"], values["scopes"], exists=True)
        except (ValueError, LookupError, TypeError):
            return cls(path)  # Without one, uninstall removes whatever it leaves empty.

    def data(self) -> bytes:
        values = {
            "version": 1,
            "files": self.files,
            "folders": self.folders,
            "scopes": self.scopes,
        }
        return json.dumps(values, indent=2).encode()


@dataclass
class Edit:
    path: Path
    before: bytes | None  # None: there is no file
    after: bytes | None
    is_ours: bool = False  # Removing a symlink to our own file removes the link, not its target.

    @property
    def action(self) -> str:
        if self.before is None:
            return "create"
        return "remove" if self.after is None else "change"


class Plan:
    def __init__(self, project: Path) -> None:
        self.project = project
        self.files: dict[Path, Edit] = {}  # every file that was read, in the order of writing
        self.receipts: dict[Path, Receipt] = {}
        self.empty_folders: list[Path] = []  # removed if nothing is left in them
        self.remarks: list[str] = []

    def read(self, path: Path) -> bytes | None:
        """As the plan so far leaves it."""
        if path not in self.files:
            data = read(path)
            self.files[path] = Edit(path, data, data)
        return self.files[path].after

    def write(self, path: Path, data: bytes | None, *, is_ours: bool = False) -> None:
        self.read(path)
        self.files[path] = Edit(path, self.files.pop(path).before, data, is_ours)

    def receipt(self, scope: Scope) -> Receipt:
        if scope.folder not in self.receipts:
            self.receipts[scope.folder] = Receipt.load(scope)
        return self.receipts[scope.folder]

    def notes(self, scope: Scope, path: Path) -> Notes:
        return self.receipt(scope).files.setdefault(str(path), {})

    @property
    def edits(self) -> list[Edit]:
        return [edit for edit in self.files.values() if edit.before != edit.after]

    def show(self) -> None:
        ui.say_lines([line] for edit in self.edits for line in self._diff(edit))

    def _diff(self, edit: Edit) -> Iterator[ui.Part]:
        name = ui.short(edit.path, self.project)
        yield f"{edit.action} {name}", "bold"
        if edit.after is None and edit.is_ours:
            return
        lines = [_displayed(edit.path, data).splitlines() for data in (edit.before, edit.after)]
        if lines[0] == lines[1]:
            yield "  (line ends only)", "dim"
        for line in _unified(*lines):
            colour = {"+": "green", "-": "red", "@": "cyan"}.get(line[0], "")
            yield line if edit.is_ours else mask(line), colour
        yield ""


def _unified(before: list[str], after: list[str]) -> list[str]:
    """The common beginning is left out of the comparison, which is slow on long files."""
    same = next((i for i, (a, b) in enumerate(zip(before, after, strict=False)) if a != b), 0)
    skipped = max(same - 3, 0)
    lines = []
    for group in difflib.SequenceMatcher(
        None, before[skipped:], after[skipped:]
    ).get_grouped_opcodes():
        lines.append(f"@@ line {skipped + group[0][3] + 1} @@")
        for tag, i1, i2, j1, j2 in group:
            lines += [
                (" " if tag == "equal" else "-") + line
                for line in before[skipped + i1 : skipped + i2]
            ]
            lines += ["+" + line for line in after[skipped + j1 : skipped + j2] if tag != "equal"]
    return lines


def _displayed(path: Path, data: bytes | None) -> str:
    if path.suffix == ".json":
        return Settings(path, data).for_display()
    return (data or b"").decode("utf-8-sig", "replace")
