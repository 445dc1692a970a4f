"""Which files below a folder a recursive search opens."""

from __future__ import annotations

import os

from ..repository import Repository
from .braces import expand
from .globs import matches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .search import Search

_TYPE_ENDINGS = {"json": ".json", "yaml": ".yml", "toml": ".toml", "sh": ".env", "all": ""}


def glob_hits(pattern: str, relative: str) -> bool:
    """As in an ignore file: the pattern names the path, or any folder on the way to it."""
    names = relative.split("/")
    for parts in expand([{"Type": "Lit", "Value": pattern.strip("/").removeprefix("./")}]):
        variant = "".join(part["Value"] for part in parts).removeprefix("**/").removesuffix("/**")
        tails = [
            "/".join(names[start:end]) for end in range(1, len(names) + 1) for start in range(end)
        ]
        if any(matches(tail, variant) for tail in (tails if "/" in variant else names)):
            return True
    return False


def visits(search: Search, root: str, path: str) -> bool:
    arguments, relative = search.arguments, os.path.relpath(path, root)
    *folders, name = relative.split("/")
    if search.is_grep:
        included = arguments.all("--include")
        return (
            (not included or any(glob_hits(pattern, name) for pattern in included))
            and not any(glob_hits(pattern, name) for pattern in arguments.all("--exclude"))
            and not any(
                glob_hits(pattern, "/".join(folders)) for pattern in arguments.all("--exclude-dir")
            )
        )
    globs = arguments.all("--glob", "--iglob")
    wanted = [pattern for pattern in globs if not pattern.startswith("!")]
    if any(glob_hits(pattern[1:], relative) for pattern in globs if pattern.startswith("!")):
        return False
    if wanted:  # A glob overrides the ignore files.
        return any(glob_hits(pattern, relative if "/" in pattern else name) for pattern in wanted)
    types = arguments.all("--type")
    if types and not any(name.endswith(_TYPE_ENDINGS.get(kind, "." + kind)) for kind in types):
        return False
    if search.program == "ack":
        return True
    unrestricted = len(arguments.all("--unrestricted")) * (2 if search.program == "ag" else 1)
    if "/." in "/" + relative and not arguments.has("--hidden") and unrestricted < 2:
        return False
    if unrestricted or arguments.has("--no-ignore", "--no-ignore-vcs"):
        return True
    repository = Repository.holding(root)
    return not (repository and repository.ignores(path))
