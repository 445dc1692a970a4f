"""What an operand of a package manager stands for."""

from __future__ import annotations

from ... import places
from ...paths import read_text

NAME, PATH, SOURCE, OWN = "name", "path", "source", "own"
_SOURCE_PREFIXES = ("git+", "git@", "github:", "gitlab:", "bitbucket:", "gist:", "hg+", "svn+")
_ARCHIVES = (".whl", ".tar.gz", ".tgz", ".zip", ".gem")
_VERSION_STARTS = dict.fromkeys(map(ord, "[<>=!~;@(: "), "\0")


def normal(ecosystem: str, name: str) -> str:
    if ecosystem in ("python", "conda"):
        return name.lower().replace("_", "-").replace(".", "-")
    return (
        name
        if ecosystem == "go"
        else name.lower().replace("_", "-" if ecosystem == "rust" else "_")
    )


def classify(ecosystem: str, word: str) -> tuple[str, str]:
    """Whether it is a name, a local path, another source or the project's own; and that value."""
    version = word[1:].partition("@")[2].strip()
    # In `name@URL`, `name@npm:other` and `name@../path`, what counts comes after the `@`.
    redirects = ":" in version or version.startswith((".", "/"))
    is_url = word.startswith(_SOURCE_PREFIXES) or "://" in word.partition("@")[0]
    target = version if redirects and not is_url else word
    if target.startswith(("workspace:", "catalog:")) or (ecosystem == "go" and version == "none"):
        return OWN, word
    if target.startswith(("file:", "link:", "portal:")):
        return PATH, target.partition(":")[2].removeprefix("//")
    if "://" in target or target.startswith(_SOURCE_PREFIXES):
        return SOURCE, target
    if ecosystem == "system":
        return NAME, word
    if (
        target.startswith((".", "/"))
        or target.endswith(_ARCHIVES)
        or (ecosystem == "python" and "/" in target)
    ):
        return PATH, target.partition("[")[0]
    target = target.removeprefix("npm:").removeprefix("jsr:").rpartition("::")[2]
    name = target[:1] + target[1:].translate(_VERSION_STARTS).partition("\0")[0]
    if ecosystem == "npm" and "/" in name:
        return (NAME, "/".join(name.split("/")[:2])) if name.startswith("@") else (SOURCE, target)
    if ecosystem == "go" and ("." not in name.partition("/")[0] or name.endswith(".go")):
        return OWN, word  # The standard library, `all`, or a file.
    if ecosystem == "php" and "/" not in name:
        return OWN, word  # A version, or the platform.
    return NAME, normal(ecosystem, name)


def initializer(word: str) -> str:
    """The package that `npm create` runs."""
    if not word.startswith("@"):
        return "create-" + word
    scope, _, name = word[1:].partition("@")[0].partition("/")
    return f"@{scope}/create" + (f"-{name}" if name else "")


def near_miss(ecosystem: str, name: str, declared: set[str]) -> str | None:
    """A declared or popular name that is one slip away from this one."""
    import tomllib

    lists = tomllib.loads(read_text(places.TEMPLATES + "/popular.toml"))
    popular = lists.get("python" if ecosystem == "conda" else ecosystem, "").split()
    if name in popular or name in declared or len(name) < 4:
        return None
    return next((other for other in [*sorted(declared), *popular] if _one_slip(name, other)), None)


def _one_slip(first: str, second: str) -> bool:
    """One character added, dropped or changed, or two neighbours swapped."""
    same = next(
        (i for i, (a, b) in enumerate(zip(first, second, strict=False)) if a != b),
        min(len(first), len(second)),
    )
    a, b = first[same:], second[same:]
    return a != b and (
        a[1:] == b or a == b[1:] or a[1:] == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:])
    )
