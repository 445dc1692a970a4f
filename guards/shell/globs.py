"""Pathname expansion."""

from __future__ import annotations

from ..paths import within
from .listing import Listing
from .unknown import ANY, is_known, is_open, mark

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .disk import Disk
    from .state import State
    from .syntax import Node

# Past this many matches, a glob stands as one listing that guards query.
_MOST_MATCHES = 1000


def matches(name: str, pattern: str) -> bool:
    head, star, tail = pattern.partition("*")
    if "?" in pattern or "[" in pattern or "*" in tail:
        from fnmatch import fnmatchcase  # Imports `re`, which the usual patterns do not need.

        return fnmatchcase(name, pattern)
    if not star:
        return name == pattern
    return name.startswith(head) and name[len(head) :].endswith(tail)


def has_wildcard(pattern: str) -> bool:
    return "*" in pattern or "?" in pattern or "[" in pattern


def extended(node: Node) -> str:
    """`@(a|b)` as a plain pattern that matches at least as much."""
    inner: str = node["Pattern"]["Value"]
    return inner if node["Op"] == "@(" and "|" not in inner else "*"


def expand(pattern: str, state: State, disk: Disk) -> list[str]:
    if is_open(pattern) or (is_open(state.cwd) and not pattern.startswith("/")):
        return []
    parts = pattern.split("/")
    start = next(index for index, part in enumerate(parts) if has_wildcard(part))
    base = "".join(part + "/" for part in parts[:start])
    dotglob = bool(state.values.get("-dotglob"))
    found = [base]
    for index, part in enumerate(parts[start:], start + 1):
        if part == "**" or len(found) > _MOST_MATCHES:
            break
        folders = [(word, disk.locate(state.cwd, word or ".")) for word in found]
        if part == "*":
            disk.listed.update(folder for _, folder in folders)
        if has_wildcard(part):
            found = [
                word + name
                for word, folder in folders
                for name in disk.names(folder)
                if _name_matches(name, part, dotglob)
            ]
        else:
            found = [w + part for w, folder in folders if disk.exists(f"{folder}/{part}")]
        if index < len(parts):
            found = [
                word + "/" for word in found if disk.is_folder(disk.locate(state.cwd, word + "/"))
            ]
    else:
        if len(found) <= _MOST_MATCHES:
            return found
    root = disk.locate(state.cwd, base or ".")
    wanted = [part for part in parts[start:] if part]
    if ".." in wanted or not is_known(root):
        return [base + mark(ANY, pattern)]

    def selects(path: str) -> bool:
        return within(path, root) and _path_matches(
            path[len(root) :].split("/")[1:], wanted, dotglob
        )

    return [base + Listing(root, selects, "/".join(wanted)).mark]


def _name_matches(name: str, pattern: str, dotglob: bool) -> bool:
    return (dotglob or not name.startswith(".") or pattern.startswith(".")) and matches(
        name, pattern
    )


def _path_matches(names: list[str], patterns: list[str], dotglob: bool) -> bool:
    if not names or not patterns:
        return not names and patterns in ([], ["**"])
    if patterns[0] == "**" and _path_matches(names, patterns[1:], dotglob):
        return True
    rest = patterns if patterns[0] == "**" else patterns[1:]
    return _name_matches(names[0], patterns[0], dotglob) and _path_matches(names[1:], rest, dotglob)
