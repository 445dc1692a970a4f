"""Everything that doctor looks at, gathered before anything is concluded."""

import os
import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ...guards import places
from ...guards.limits import CannotJudge
from ...guards.policy import Policy, read_source
from ...guards.records import store
from .. import handlers, runtime, scopes
from ..errors import Problem
from ..handlers import Registration
from ..scopes import Scope
from ..settings import InvalidSettings, Settings
from . import validity

PRECEDENCE = ("user", "project", "local", "managed")  # a later one wins
# Newer clients do not take these from a project's settings.
_NOT_FROM_PROJECTS = (
    "HOME",
    "XDG_DATA_HOME",
    "CLAUDE_CONFIG_DIR",
    "CLAUDE_CODE_SIMPLE",
    "CLAUDE_CODE_SAFE_MODE",
)


@dataclass
class Client:
    path: str
    version: str  # empty if it would not say

    def is_before(self, version: str) -> bool:
        return bool(self.version) and runtime.version_key(self.version) < runtime.version_key(
            version
        )


@dataclass
class Source:
    """One settings file that exists."""

    scope: str
    path: Path
    settings: Settings | None = None  # None if it does not parse
    faults: list[tuple[int, str]] = field(default_factory=list)  # each voids the file

    @property
    def values(self) -> dict[str, Any]:
        """What the client takes from it."""
        return self.settings.values if self.settings and not self.faults else {}

    def line_of(self, *path: str) -> int:
        node = self.settings.root.find(*path) if self.settings else None
        return node.line if node else 1

    def registered(self, role: str) -> list[Registration]:
        found = handlers.registered(self.settings, role) if self.settings else []
        return [registration for registration in found if not registration.shadowed]


@dataclass
class Install:
    scope: Scope
    policy: Policy | None
    policy_error: CannotJudge | None
    launcher: bytes | None
    last_call: float | None
    proven_with: str  # the client's version at the last live proof


@dataclass
class Facts:
    project: Path
    sources: list[Source]
    installs: list[Install]
    runtime: runtime.Status
    client: Client | None

    def source(self, scope: str) -> Source | None:
        return next((source for source in self.sources if source.scope == scope), None)

    def settings_env(self) -> dict[str, tuple[str, Source]]:
        """The variables that the settings give to hooks, each with the file that sets it."""
        is_careful = self.client is not None and not self.client.is_before("2.1.229")
        return {
            name: (str(value), source)
            for source in self.sources
            if isinstance(variables := source.values.get("env"), dict)
            for name, value in variables.items()
            if not (
                is_careful and source.scope in ("project", "local") and name in _NOT_FROM_PROJECTS
            )
        }


def proof_name(scope: Scope) -> str:
    return store.last_call_name(str(scope.policy)).replace("last-call/", "live/")


def bare_environment(home: str) -> dict[str, str]:
    """For the client: no credential and no setting of the user's, and no traffic of its own."""
    return {
        "PATH": os.environ.get("PATH", os.defpath),
        "LANG": "C.UTF-8",
        "HOME": home,
        "TMPDIR": home,
        "CLAUDE_CONFIG_DIR": f"{home}/.claude",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        "DISABLE_AUTOUPDATER": "1",
    }


def _find_client() -> Client | None:
    usual = os.pathsep.join(
        [*os.get_exec_path(), places.home() + "/.local/bin", places.claude_folder() + "/local"]
    )
    path = shutil.which("claude", path=usual)
    if path is None:
        return None
    path = os.path.abspath(path)
    with (
        tempfile.TemporaryDirectory(prefix="hookwright-") as home,
        tempfile.TemporaryFile() as output,
    ):
        try:
            subprocess.run(
                [path, "--version"], env=bare_environment(home), cwd=home, timeout=2, check=False,
                stdin=subprocess.DEVNULL, stdout=output, stderr=subprocess.DEVNULL,
            )  # fmt: skip
        except (OSError, subprocess.TimeoutExpired):
            return Client(path, "")
        output.seek(0)
        version = re.search(rb"\d+\.\d+\.\d+", output.read(1000))
    return Client(path, version[0].decode() if version else "")


def _read_source(scope: str, path: Path, client: Client | None) -> Source:
    try:
        settings = Settings(path, scopes.read(path))
    except InvalidSettings as error:
        return Source(scope, path, faults=[(error.line, f"{error.cause} (column {error.column})")])
    except (OSError, Problem, CannotJudge) as error:
        return Source(
            scope, path, faults=[(1, f"it cannot be read: {getattr(error, 'strerror', error)}")]
        )
    version = runtime.version_key(client.version) if client and client.version else None
    # The client drops only the bad entries of a managed file.
    faults = [] if scope == "managed" else list(validity.faults(settings.root, version))
    return Source(scope, path, settings, faults)


def _read_install(scope: Scope) -> Install:
    policy = error = launcher = None
    try:
        policy = Policy.parse(read_source(str(scope.policy)), str(scope.policy))
    except CannotJudge as broken:
        error = broken
    if scope.launcher and scope.launcher.is_file() and os.access(scope.launcher, os.R_OK):
        launcher = scopes.read(scope.launcher)
    stamp = Path(store.path_of(store.last_call_name(str(scope.policy))))
    last_call = stamp.stat().st_mtime if os.path.exists(stamp) else None
    return Install(
        scope,
        policy,
        error,
        launcher,
        last_call,
        store.read(proof_name(scope)).decode("utf-8", "replace"),
    )


def gather(project: Path, only: str | None) -> Facts:
    client = _find_client()
    own = [Scope(name, project) for name in PRECEDENCE[:-1]]
    paths = [
        (scope.name, scope.settings)
        for scope in own
        if not (scope.name == "project" and scope.is_really_user_scope())
    ]
    for folder in map(Path, places.MANAGED_FOLDERS):
        paths += [
            ("managed", path)
            for path in (
                folder / "managed-settings.json",
                *sorted(folder.glob("managed-settings.d/*.json")),
            )
        ]
    sources = [_read_source(scope, path, client) for scope, path in paths if os.path.exists(path)]
    installs = [_read_install(scope) for scope in scopes.installed(project, only)]
    return Facts(project, sources, installs, runtime.status(), client)
