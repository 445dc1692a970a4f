"""Questions for git, asked without taking locks or running anything that a repository names."""

from __future__ import annotations

import os

from . import places
from .limits import CannotJudge
from .paths import checkout_of, upwards
from .process import Child

_INHERITED = ("HOME", "XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL", "DEVELOPER_DIR")
_ENVIRONMENT = {
    "PATH": "/nonexistent",
    "LC_ALL": "C",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
}
_SETTINGS = {"core.fsmonitor": "", "core.hooksPath": os.devnull, "core.quotePath": "false"}


class Repository:
    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.top = checkout_of(folder) or folder
        self.settings = dict(_SETTINGS)
        self.environment = _ENVIRONMENT | {n: os.environ[n] for n in _INHERITED if n in os.environ}

    @classmethod
    def holding(cls, path: str) -> Repository | None:
        """Commands run in the nearest folder that exists."""
        folder = next((entry for entry in upwards(path) if os.path.isdir(entry)), None)
        return cls(folder) if folder and checkout_of(folder) else None

    def run(self, *args: str, data: bytes = b"") -> tuple[int, bytes]:
        env = self.environment | {"GIT_CONFIG_COUNT": str(len(self.settings))}
        argv = [places.programs["git"], "-C", self.folder]
        for index, (key, value) in enumerate(self.settings.items()):
            # `-c` cannot carry a key with `=` in it, and git before 2.31 ignores the variables.
            env |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
            argv += ["-c", f"{key}={value}"] * ("=" not in key)
        return Child([*argv, *args], env, data).finish()

    def output(self, *args: str, data: bytes = b"", absent: int = 0) -> str:
        """`absent` is the exit code with which this command says that there is no such thing."""
        code, output = self.run(*args, data=data)
        if code not in (0, absent):
            raise CannotJudge(
                f"`git {args[0]}` failed in {self.folder} (exit {code})", "core.error"
            )
        return os.fsdecode(output)

    def text(self, *args: str) -> str:
        return self.output(*args, absent=1).strip()

    def commit(self, revision: str) -> str:
        """Empty if there is no such commit."""
        args = ("rev-parse", "--verify", "--quiet", "--end-of-options", revision + "^{commit}")
        return self.output(*args, absent=128 if "@{" in revision else 1).strip()

    def ignores(self, path: str) -> bool:
        return self.run("check-ignore", "--quiet", "--", path)[0] == 0

    def disable_filters(self) -> None:
        """Before anything that reads the work tree: a filter is a program of the repository's."""
        keys = self.output(
            "config", "--null", "--name-only", "--get-regexp", r"^filter\.", absent=1
        )
        for name in {key.rpartition(".")[0] for key in keys.split("\0") if key}:
            self.settings |= {f"{name}.{key}": "" for key in ("clean", "smudge", "process")}
            self.settings[f"{name}.required"] = "false"

    def changes(
        self, pathspecs: list[str], *, untracked: bool = False, ignored: bool = False
    ) -> dict[str, str]:
        """Each changed file's absolute path, with its two status letters."""
        self.disable_filters()
        options = ["-uall" if untracked else "-uno", *["--ignored"] * ignored]
        fixed = ("status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=all")
        rows = self.output(
            *fixed,
            *options,
            "--",
            *pathspecs,
            absent=128 if pathspecs and self._rejects(pathspecs) else 0,
        )
        return {f"{self.top}/{row[3:]}".rstrip("/"): row[:2] for row in rows.split("\0") if row}

    def _rejects(self, pathspecs: list[str]) -> bool:
        """git refuses a path outside the repository, in the agent's command as in ours."""
        paths = (os.path.realpath(os.path.join(self.folder, spec)) + "/" for spec in pathspecs)
        return not all(path.startswith(self.top + "/") for path in paths)

    def committed(self, paths: list[str]) -> dict[str, str]:
        """The text of each of these files that HEAD has."""
        names = "".join(f"HEAD:{os.path.relpath(path, self.top)}\n" for path in paths)
        output = os.fsencode(self.output("cat-file", "--batch", data=os.fsencode(names)))
        texts, position = {}, 0
        for path in paths:
            end = output.index(b"\n", position)
            size, position = output[position:end].rpartition(b" ")[2], end + 1
            if size.isdigit():
                texts[path] = output[position : position + int(size)].decode("utf-8-sig", "replace")
                position += int(size) + 1
        return texts

    def default_branches(self, remote: str = "origin") -> list[str]:
        head = self.run("symbolic-ref", "--quiet", f"refs/remotes/{remote}/HEAD")[1]
        name = os.fsdecode(head).strip().removeprefix(f"refs/remotes/{remote}/")
        return [name] if name else ["main", "master"]
