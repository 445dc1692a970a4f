"""Reads of many files at once, which are judged by what they would print."""

from __future__ import annotations

import os

from ...paths import read_text
from ...shell.calls import SEARCH
from ...shell.search import PROGRAMS, Search
from ...startup import load
from .files import secrets_below, secrets_listed
from .flow import Leak

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...scene import Scene
    from ...shell.calls import Access, Call
    from .flow import Route


def leaks(scene: Scene, call: Call, access: Access, route: Route) -> Iterator[Leak]:
    search = Search(call) if call.program in PROGRAMS else None
    if search and not search.prints_lines:
        return
    recursive = access.kind == SEARCH
    for path in secrets_below(scene, access.target) if recursive else secrets_listed(scene, access):
        filters = load("checks.secrets.filters")
        if search is None:
            if filters.shows_file(path, (call, *route)):
                yield Leak("secrets.read", f"The secret file {path}", call, (call, *route))
            continue
        lines = (
            search.select(read_text(path).splitlines())
            if os.path.isfile(path) and os.access(path, os.R_OK)
            else []
        )
        if not any(lines) or (
            recursive and not load("shell.search_scope").visits(search, access.target, path)
        ):
            continue
        name = (
            os.path.join(access.word, os.path.relpath(path, access.target)) if recursive else path
        )
        if filters.shows_matches(name, lines, (call, *route)):
            yield Leak("secrets.search", f"A line of the secret file {path}", call, (call, *route))
