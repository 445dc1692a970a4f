"""What a project declares, in each ecosystem's files."""

from __future__ import annotations

import os

from ...paths import checkout_of, read_text, upwards, within
from ...shell.globs import matches
from ...shell.package_scripts import member_folders, workspace_members
from ...startup import parse_json
from .names import NAME, SOURCE, classify, normal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

    from ...scene import Scene


def _found(pattern: str, text: str) -> list[str]:
    import re

    return re.findall(pattern, text, re.MULTILINE)


def _tables(value: Any, wanted: Callable[[str], bool]) -> Iterator[Any]:
    """The values, at any depth, under the keys that are wanted."""
    for key, inner in value.items() if isinstance(value, dict) else ():
        yield from [inner] if wanted(key) else _tables(inner, wanted)


def _json_manifest(text: str) -> list[str]:
    sections = _tables(
        parse_json(text),
        lambda key: key.endswith("ependencies") or key in ("require", "require-dev", "imports"),
    )
    entries = [
        entry for section in sections if isinstance(section, dict) for entry in section.items()
    ]
    # A version that is really another package or source counts beside the name.
    elsewhere = [
        spec
        for _, spec in entries
        if isinstance(spec, str) and spec.startswith(("npm:", "jsr:", "git", "http"))
    ]
    return [
        name for name, spec in entries if not str(spec).startswith(("workspace:", "file:", "link:"))
    ] + elsewhere


def _toml_manifest(text: str) -> list[str]:
    import tomllib

    def requirements(value: Any) -> Iterator[str]:
        if isinstance(value, list):
            yield from (item for item in value if isinstance(item, str))
        for key, inner in value.items() if isinstance(value, dict) else ():
            if isinstance(inner, list):
                yield from requirements(inner)  # a named group
            elif not (isinstance(inner, dict) and "path" in inner):
                yield str(inner.get("package", key)) if isinstance(inner, dict) else key

    def wanted(key: str) -> bool:
        return key.endswith("dependencies") or key in (
            "dependency-groups",
            "requires",
            "packages",
            "dev-packages",
        )

    return [
        name for section in _tables(tomllib.loads(text), wanted) for name in requirements(section)
    ]


def _requirements(text: str) -> list[str]:
    lines = (line.partition(" #")[0].strip().removeprefix("-e ") for line in text.splitlines())
    return [
        line.split()[-1] if line[0] == "-" else line
        for line in lines
        if line[:1].isalnum() or (line[:1] == "-" and "://" in line)
    ]


def _setup(text: str) -> list[str]:
    blocks = _found(r"(?:_requires?|extras_require)\s*=\s*([\[{][^)]*[\]}]|(?:\n[ \t]+.+)+)", text)
    return [
        name for block in blocks for name in _found(r"""(?:^\s+|["'])([A-Za-z][\w.-]*)""", block)
    ]


# ecosystem: the patterns of its manifests, each with its reader
MANIFESTS: dict[str, dict[str, Callable[[str], list[str]]]] = {
    "npm": {"package.json": _json_manifest, "deno.json": _json_manifest},
    "python": {
        "pyproject.toml": _toml_manifest,
        "Pipfile": _toml_manifest,
        "setup.py": _setup,
        "setup.cfg": _setup,
        "*requirements*.txt": _requirements,
        "*requirements*.in": _requirements,
    },
    "conda": {"environment.y*ml": lambda text: _found(r"^\s*-\s*([\w.:-]+)", text)},
    "rust": {"Cargo.toml": _toml_manifest},
    "go": {
        "go.mod": lambda text: _found(
            r"^\s*(?:require\s+|module\s+|tool\s+)?([\w.-]+\.\w+(?:/\S+)?)(?:\s+v|\s*$)", text
        )
    },
    "ruby": dict.fromkeys(
        ("Gemfile", "*.gemspec"),
        lambda text: _found(r"""^[^#\n]*?(?:\bgem|_dependency)[\s(]+["']([\w.-]+)""", text),
    ),
    "php": {"composer.json": _json_manifest},
    "dotnet": dict.fromkeys(
        ("*.csproj", "*.fsproj", "*.props"),
        lambda text: _found(r'<Package\w+\s+Include="([^"]+)"', text),
    ),
    "system": {},
}
_LOCKS = {
    "npm": "package-lock.json npm-shrinkwrap.json pnpm-lock.yaml yarn.lock bun.lock deno.lock",
    "python": "uv.lock poetry.lock pdm.lock Pipfile.lock pylock.toml",
    "conda": "conda-lock.yml",
    "rust": "Cargo.lock",
    "go": "go.sum",
    "ruby": "Gemfile.lock",
    "php": "composer.lock",
    "dotnet": "packages.lock.json",
}


def is_requirements(path: str) -> bool:
    return path.endswith((".txt", ".in"))


class Project:
    """One ecosystem's manifests: those of a folder, the folders above it, and its workspace."""

    def __init__(self, scene: Scene, ecosystem: str, folder: str) -> None:
        self.scene, self.ecosystem, self.disk = scene, ecosystem, scene.disk
        top = scene.project if within(folder, scene.project) else checkout_of(folder) or folder
        self.folders = [entry for entry in upwards(folder) if within(entry, top)]

    def manifests(self) -> list[str]:
        folders = [
            *self.folders,
            *(member for root in self.folders for member in self._members(root)),
        ]
        paths = [
            f"{folder}/{name}"
            for folder in dict.fromkeys(folders)
            for name in self.disk.names(folder)
            if any(matches(name, pattern) for pattern in MANIFESTS[self.ecosystem])
        ]
        if self.ecosystem == "python":
            lists = [f"{folder}/requirements" for folder in self.folders]
            paths += [
                f"{folder}/{name}"
                for folder in lists
                for name in self.disk.names(folder)
                if is_requirements(name)
            ]
        return paths

    def _members(self, root: str) -> list[str]:
        if self.ecosystem == "npm":
            return workspace_members(self.disk, root)
        name = {"rust": "Cargo.toml", "python": "pyproject.toml"}.get(self.ecosystem)
        if not name or "workspace]" not in (text := self.disk.text(f"{root}/{name}")):
            return []
        lists = _found(r"^members\s*=\s*\[([^\]]*)\]", text)
        return member_folders(root, _found(r"""["']([^"']+)["']""", "".join(lists)), name)

    def names(self, path: str, text: str) -> set[str]:
        readers = MANIFESTS[self.ecosystem]
        default = _requirements if self.ecosystem == "python" else next(iter(readers.values()))
        reader = next(
            (r for pattern, r in readers.items() if matches(os.path.basename(path), pattern)),
            default,
        )
        try:
            found = [classify(self.ecosystem, word) for word in reader(text) if word]
        except ValueError:
            return set()  # The package manager will not read it either.
        return {value for kind, value in found if kind in (NAME, SOURCE)}

    def declared(self) -> set[str]:
        return {name for path in self.manifests() for name in self.names(path, read_text(path))}

    def has_installed(self, package: str) -> bool:
        places = {
            "npm": (f"node_modules/.bin/{package}", f"node_modules/{package}"),
            "python": (f".venv/bin/{package}", f"venv/bin/{package}"),
        }
        return any(
            os.path.exists(f"{folder}/{place}")
            for folder in self.folders
            for place in places.get(self.ecosystem, ())
        )

    def locked(self, names: set[str]) -> set[str]:
        import re

        paths = [
            f"{folder}/{name}" for folder in self.folders for name in _LOCKS[self.ecosystem].split()
        ]
        text = "".join(normal(self.ecosystem, read_text(path, 64 << 20)) for path in paths)
        pattern = r"""(?:^|[\s"']|node_modules/|^ */){}["'@:\s]"""
        wanted = {name: normal(self.ecosystem, name) for name in names}
        return {
            name
            for name, key in wanted.items()
            if key in text and re.search(pattern.format(re.escape(key)), text, re.MULTILINE)
        }
