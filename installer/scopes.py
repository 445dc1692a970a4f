"""The project folder, and the files that each scope uses."""

import os
from dataclasses import dataclass
from pathlib import Path

from ..guards import places
from ..guards.paths import read_bytes
from ..guards.policy import DEFAULTS, Policy, read_source
from .errors import USAGE, Problem
from .handlers import registered
from .settings import InvalidSettings, Settings

NAMES = ("project", "local", "user")


def find_project(given: Path | None) -> Path:
    """The nearest folder that has an install or is a git checkout; else that has `.claude`."""
    if given:
        return given.resolve()
    try:
        here = Path.cwd()
    except FileNotFoundError:
        raise Problem(
            "The current folder no longer exists.", "Change folder, or use --project."
        ) from None
    home = Path.home().resolve()
    folders = [folder for folder in (here, *here.parents) if not home.is_relative_to(folder)]
    marks = [".git", *(f".claude/{name}" for name in places.POLICY_NAMES.values())]
    for wanted in (marks, [".claude"]):
        for folder in folders:
            if any(os.path.lexists(folder / name) for name in wanted):
                return folder
    return here


def read(path: Path) -> bytes | None:
    if path.is_dir():
        raise Problem(f"{path} is a folder, where a file is expected.")
    return read_bytes(str(path), 16 << 20)


@dataclass(frozen=True)
class Scope:
    name: str
    project: Path

    @property
    def folder(self) -> Path:
        return (
            Path(places.claude_folder()).absolute()
            if self.name == "user"
            else self.project / ".claude"
        )

    @property
    def settings(self) -> Path:
        return self.folder / ("settings.local.json" if self.name == "local" else "settings.json")

    @property
    def policy(self) -> Path:
        return Path(places.policy_path(self.name, str(self.project))).absolute()

    @property
    def launcher(self) -> Path | None:
        """The local handler uses the one in the runtime, so that the project can be moved."""
        return None if self.name == "local" else self.folder / "hooks/hookwright.sh"

    @property
    def option(self) -> str:
        return "" if self.name == "project" else f" --scope {self.name}"

    def sibling(self, name: str) -> "Scope":
        return Scope(name, self.project)

    def is_really_user_scope(self) -> bool:
        user_files = (self.sibling("user").settings, Path.home() / ".claude/settings.json")
        shared = self.sibling("project").settings.resolve()
        return self.name != "user" and any(shared == path.resolve() for path in user_files)

    def require_own_files(self) -> None:
        if self.is_really_user_scope():
            raise Problem(
                f"{self.sibling('project').settings} holds your user settings, "
                "so this is no project.",
                "Use --scope user to guard all your projects, or --project DIR for one.",
                USAGE,
            )

    def is_installed(self) -> bool:
        """Whether any part of an install is here."""
        if self.is_really_user_scope():
            return False
        if any(path and os.path.lexists(path) for path in (self.policy, self.launcher)):
            return True
        try:
            return any(registered(Settings(self.settings, read(self.settings)), self.name))
        except (InvalidSettings, OSError):
            return False


def installed(project: Path, only: str | None = None) -> list[Scope]:
    scopes = (Scope(name, project) for name in NAMES if only in (None, name))
    return [scope for scope in scopes if scope.is_installed()]


def policies(project: Path, only: str | None = None) -> dict[str, Policy]:
    """The policy of each installed scope; with nothing installed, the default one."""
    paths = {scope.name: str(scope.policy) for scope in installed(project, only)}
    found = {name: Policy.parse(read_source(path), path) for name, path in paths.items()}
    return found or {"default": Policy.parse(DEFAULTS)}
