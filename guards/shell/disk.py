"""The file system as the command would leave it: the real one, plus the command's own changes."""

from __future__ import annotations

import os

from .. import limits
from ..paths import names_in, read_text, upwards
from .unknown import ANY, BELOW, is_known, is_open, mark, unknowns


class Disk:
    def __init__(self) -> None:
        self.written: dict[str, str] = {}
        self.folders: set[str] = set()
        self.links: dict[str, str] = {}
        self.moved: dict[str, str] = {}  # destination: source
        self.removed: set[str] = set()
        self.listed: set[str] = set()  # folders whose entries `*` or `ls` stood for
        self.landmarks: dict[str, list[str]] = {}  # remembered by `tree.landmarks`
        self._children: dict[str, set[str]] = {}
        self._real_links: dict[str, str | None] = {}
        self._texts: dict[str, str] = {}

    def locate(self, cwd: str, word: str) -> str:
        """The absolute path. Like the kernel, it follows a last symlink only before a `/`."""
        path = word if word.startswith("/") or is_open(word[:1]) else f"{cwd}/{word}"
        return self._resolve(path, follow_last=False)

    def follow(self, path: str) -> str:
        return self._resolve(path, follow_last=True) if self._link(path) else path

    def _resolve(self, path: str, *, follow_last: bool) -> str:
        if not path.startswith("/") or path.startswith(("/dev/fd/", "/dev/std", "/proc/")):
            return path  # Unknown, or with a meaning that depends on the process that looks.
        pending, done, hops = path.split("/")[::-1], "", 0
        while pending:
            part = pending.pop()
            if part == "..":
                done, _, last = done.rpartition("/")
                if any(unknown.kind == BELOW for unknown in unknowns(last)):
                    pending.append(mark(ANY, "…/.."))
            elif not is_known(part) and is_open(part):
                return "/".join([done, part, *reversed(pending)])
            elif part not in ("", "."):
                link = self._link(f"{done}/{part}") if pending or follow_last else None
                if link is None:
                    done = f"{done}/{part}"
                    continue
                hops += 1
                limits.enforce(hops, limits.SYMLINKS, "symlinks in one path")
                pending += link.split("/")[::-1]
                done = "" if link.startswith("/") else done
        return done or "/"

    def _link(self, path: str) -> str | None:
        if (
            path in self.links
            or path in self.folders
            or path.startswith(("/dev/fd", "/dev/std", "/proc/"))
        ):
            return self.links.get(path)
        if path not in self._real_links:
            try:
                self._real_links[path] = os.readlink(path)
            except OSError:
                self._real_links[path] = None
        return self._real_links[path]

    def add_file(self, path: str, content: str) -> None:
        self.written[path] = content
        self._add(path)

    def add_folder(self, path: str) -> None:
        if not self._link(path) or path in self.removed:
            self.folders.add(path)
            self._add(path)

    def _add(self, path: str) -> None:
        for entry in upwards(path):
            self.removed.discard(entry)
            parent, name = os.path.split(entry)
            siblings = self._children.setdefault(parent, set())
            if name in siblings or not name:
                break
            siblings.add(name)

    def made(self, path: str) -> bool:
        parent, name = os.path.split(path)
        return name in self._children.get(parent, ())

    def is_removed(self, path: str) -> bool:
        return bool(self.removed) and not self.removed.isdisjoint(upwards(path))

    def exists(self, path: str) -> bool:
        return (self.made(path) or os.path.exists(path)) and not self.is_removed(path)

    def is_folder(self, path: str) -> bool:
        if self.is_removed(path):
            return False
        return path in self.folders or path in self._children or os.path.isdir(path)

    def names(self, folder: str) -> list[str]:
        return sorted({*names_in(folder), *self._children.get(folder, ())})

    def text(self, path: str) -> str:
        """What the file held before the command."""
        if path not in self._texts:
            limits.enforce(len(self._texts), limits.FILES_READ, "files to read")
            self._texts[path] = read_text(path)
        return self._texts[path]
