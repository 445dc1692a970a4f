"""One call of a package manager, and which of its packages need a person's approval."""

from __future__ import annotations

import os

from ...paths import within
from ...scene import Finding
from ...shell.globs import matches
from ...shell.unknown import is_known, is_open
from ...startup import load
from . import names
from .managers import FOLDERS, GLOBAL, MANAGERS, SOURCES
from .manifests import Project, is_requirements
from .names import NAME, OWN, PATH, SOURCE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...scene import Scene
    from ...shell.calls import Call
    from ...shell.options import Arguments

_PACKAGING_TOOLS = {"python": ("pip", "setuptools", "wheel"), "conda": ("python", "pip")}
_SOURCE_VARIABLES = (
    "PIP_INDEX_URL",
    "PIP_EXTRA_INDEX_URL",
    "UV_INDEX_URL",
    "UV_INDEX",
    "UV_DEFAULT_INDEX",
    "UV_EXTRA_INDEX_URL",
    "npm_config_registry",
    "NPM_CONFIG_REGISTRY",
)
# Programs that are named differently from the package that has them.
_PACKAGE_OF = {
    "tsc": "typescript", "playwright": "@playwright/test", "biome": "@biomejs/biome",
    "ng": "@angular/cli", "nest": "@nestjs/cli", "changeset": "@changesets/cli",
    "commitlint": "@commitlint/cli", "svelte-kit": "@sveltejs/kit",
}  # fmt: skip
_SENTENCES = {
    "install.source": "{} would come from outside the usual registry.",
    "install.unknown-package": "{} cannot be known before it runs.",
    "install.global": "{} would be installed outside the project.",
    "install.run-tool": "{} would be downloaded and run. The project neither declares nor has it.",
    "install.new-package": "{} would be installed. The project does not declare it.",
}


class Installation:
    def __init__(self, scene: Scene, call: Call, action: str, arguments: Arguments) -> None:
        self.scene, self.call, self.action, self.arguments = scene, call, action, arguments
        self.ecosystem = MANAGERS[call.program].ecosystem
        folder = scene.disk.locate(call.cwd, (arguments.get(*FOLDERS) or ".") + "/")
        self.folder = folder if is_known(folder) or scene.disk.is_folder(folder) else scene.project
        self.project = Project(scene, self.ecosystem, self.folder)
        self._declared: set[str] | None = None

    def declared(self) -> set[str]:
        if self._declared is None:
            self._declared = self.project.declared()
        return self._declared

    def findings(self) -> Iterator[Finding]:
        by_rule: dict[str, list[str]] = {}
        packages = [names.classify(self.ecosystem, word) for word in self._words() if word]
        for kind, value in packages:
            if rule := self._rule(kind, value):
                by_rule.setdefault(rule, []).append(self._label(kind, value))
        sources = self.arguments.all(*SOURCES) + [
            self.call.state.text(name) for name in _SOURCE_VARIABLES
        ]
        if remote := [
            source
            for source in sources
            if source and not os.path.isdir(os.path.join(self.folder, source))
        ]:
            what = ", ".join(value for _, value in packages) or "Packages"
            by_rule["install.source"] = [f"{what} (from {remote[0]})"]
        for rule, labels in by_rule.items():
            yield Finding(
                rule, _SENTENCES[rule].format(", ".join(dict.fromkeys(labels))), self.call
            )
        yield from self._restored(packages)

    def _words(self) -> list[str]:
        arguments = self.arguments
        extra = [
            word
            for value in arguments.all("--with")
            for word in value.split(",")
            if word[:1] not in "<>=!"
        ]
        if self.action in ("add", "system"):
            urls = [value for value in arguments.all("--requirement") if "://" in value]
            local = arguments.all("--path") if self.call.program == "cargo" else []
            paths = [word if word.startswith("/") else "./" + word for word in local]
            return (paths or arguments.operands) + arguments.all("--editable") + extra + urls
        if self.action == "create":
            return [names.initializer(word) for word in arguments.operands[:1]]
        if self.action != "run":
            return extra
        tool = arguments.all("--package", "--from") or arguments.operands[:1]
        if self.call.program in ("go", "deno"):  # They also run the project's own files.
            tool = [word for word in tool if "@" in word or ":" in word]
        return tool + extra

    def _rule(self, kind: str, value: str) -> str | None:
        if kind == OWN:
            return None
        if kind == PATH:
            return self._path_rule(self.scene.disk.locate(self.folder, value))
        if kind == SOURCE:
            return "install.source"
        if not is_known(value):
            return "install.unknown-package"
        if self._is_allowed(value):
            return None
        if self._is_global():
            return "install.global"
        if self.action in ("run", "create"):
            has = (
                self.project.has_installed(value)
                or self._is_declared(value)
                or _PACKAGE_OF.get(value) in self.declared()
            )
            return None if has else "install.run-tool"
        return None if self._is_declared(value) else "install.new-package"

    def _path_rule(self, path: str) -> str | None:
        fetched = load("checks.unknown_code").download_in(self.scene.disk.written.get(path, ""))
        roots = (self.scene.project, self.project.folders[-1])
        if not fetched and any(within(path, root) for root in roots):
            return None
        return "install.unknown-package" if is_open(path) else "install.source"

    def _is_allowed(self, name: str) -> bool:
        patterns = [
            *self.scene.policy.options["install.allow_packages"],
            *_PACKAGING_TOOLS.get(self.ecosystem, ()),
        ]
        return any(matches(name, names.normal(self.ecosystem, pattern)) for pattern in patterns)

    def _is_global(self) -> bool:
        if self.call.program == "go":  # Without a version, it builds what go.mod declares.
            return self.action == "system" and any("@" in word for word in self.arguments.operands)
        as_root = self.call.program == "pip" and not {"sudo", "doas"}.isdisjoint(self.call.via)
        return (
            self.action == "system"
            or as_root
            or self.arguments.has(*GLOBAL)
            or self.arguments.get("--location") == "global"
        )

    def _is_declared(self, name: str) -> bool:
        return name in self.declared() or (
            self.ecosystem == "go" and any(within(name, module) for module in self.declared())
        )

    def _label(self, kind: str, value: str) -> str:
        other = names.near_miss(self.ecosystem, value, self.declared()) if kind == NAME else None
        return f"{value} (one slip from {other})" if other else value

    def _restored(self, packages: list[tuple[str, str]]) -> Iterator[Finding]:
        if self.action not in ("add", "restore", "use") or self.ecosystem == "system":
            return
        restoring = load("checks.install.restoring")
        words = self.arguments.all("--requirement", "--with-requirements")
        words += [
            word
            for word in self.arguments.operands
            if self.action == "restore" and is_requirements(word)
        ]
        paths = [self.scene.disk.locate(self.call.cwd, word) for word in words if "://" not in word]
        if words and self._is_global():
            yield Finding(
                "install.global",
                _SENTENCES["install.global"].format(f"The packages in {words[0]}"),
                self.call,
            )
        if {"-", "/dev/stdin"} & set(words):
            paths = ["/dev/stdin"]
            self.scene.disk.written["/dev/stdin"] = self.call.stdin
        paths = restoring.with_includes(self.project, paths)
        if any(kind == PATH for kind, _ in packages) or not (
            words or (packages and self.call.program == "pip")
        ):
            paths += [path for path in self.project.manifests() if not is_requirements(path)]
        added = restoring.added(self.project, self.call, paths)
        labels = [self._label(NAME, name) for name in sorted(added) if not self._is_allowed(name)]
        if labels:
            detail = (
                f"{', '.join(labels)} would be installed: added to {next(iter(added.values()))} "
                "since the last commit, and in no lock file."
            )
            yield Finding("install.manifest-changed", detail, self.call)
