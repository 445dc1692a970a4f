"""The per-user copy of the guards, which depends on no virtual environment."""

import hashlib
import json
import os
import py_compile
import re
import shutil
import sys
import sysconfig
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..guards import VERSION, places
from .errors import Problem
from .locks import locked

_RECORD = "runtime.json"
_SYSTEM_PATH = "/opt/homebrew/bin:/usr/local/bin:/usr/bin:/bin"
_GRACE_SECONDS = 60  # for calls that began on the runtime that was replaced


def folder() -> Path:
    return Path(places.data_folder())


def _shfmt() -> Path:
    beside_us = Path(sysconfig.get_path("scripts"), "shfmt")
    if sys.prefix != sys.base_prefix and beside_us.exists():
        return beside_us
    from importlib.metadata import files

    found = [Path(str(file.locate())) for file in files("shfmt-py") or () if file.name == "shfmt"]
    return found[0] if found else beside_us


def _git() -> str | None:
    return shutil.which("git", path=_SYSTEM_PATH) or shutil.which("git")


def use_own_programs() -> None:
    """For the commands that judge in this process, without a runtime."""
    places.programs.update(shfmt=str(_shfmt()), git=_git() or "git")


def _interpreter() -> Path:
    """The base interpreter by its stable name: Homebrew's real path changes on upgrades."""
    base = Path(getattr(sys, "_base_executable", sys.executable))
    home = Path(getattr(sys, "_home", None) or base.parent)
    for name in (f"python3.{sys.version_info.minor}", "python3"):
        if (
            (home / name).exists()
            and (home / name).samefile(base)
            and not (home.parent / "pyvenv.cfg").exists()
        ):
            return home / name
    return base.resolve()


def _sources() -> dict[str, Path]:
    """Each file of a runtime, with where it is copied from."""
    package = Path(places.PACKAGE)
    files = [*package.glob("guards/**/*.py"), *package.glob("templates/**/*.toml")]
    sources = {f"hookwright/{file.relative_to(package)}": file for file in files}
    sources |= {name: package / "templates" / name for name in ("main.py", "hookwright.sh")}
    return sources | {"shfmt": _shfmt(), "hookwright/__init__.py": Path(os.devnull)}


def _fingerprint(files: dict[str, Path]) -> str:
    total = hashlib.sha256()
    for name, path in sorted(files.items()):
        total.update(os.fsencode(name) + hashlib.sha256(path.read_bytes()).digest())
    return total.hexdigest()


def _contents(root: Path) -> dict[str, Path]:
    files = (
        Path(parent, name)
        for parent, _, names in os.walk(root)
        if "__pycache__" not in Path(parent).parts[-1:]
        for name in names
    )
    return {
        str(file.relative_to(root)): file
        for file in files
        if not file.is_symlink() and file.name not in (_RECORD, ".DS_Store")
    }


def version_key(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", version)))


@dataclass
class Status:
    state: str  # current, missing, no-interpreter, damaged, stale or newer
    version: str = ""

    @property
    def is_newer(self) -> bool:
        return version_key(self.version) > version_key(VERSION)


def status() -> Status:
    root = folder() / "current"
    if not root.exists():
        return Status("missing")
    try:
        record = json.loads((root / _RECORD).read_bytes())
        version, recorded = str(record["release"]), record["fingerprint"]
        intact = recorded == _fingerprint(_contents(root.resolve())) and os.access(
            root / "shfmt", os.X_OK
        )
    except (OSError, ValueError, LookupError, TypeError):
        return Status("damaged")
    if not os.access(root / "python", os.X_OK):
        return Status("no-interpreter", version)
    if not intact or (_git() and not os.access(root / "git", os.X_OK)):
        return Status("damaged", version)
    if Status("", version).is_newer:
        return Status("newer", version)
    return Status(
        "current" if recorded == _fingerprint(_sources()) and version == VERSION else "stale",
        version,
    )


def ensure(*, force: bool = False, downgrade: bool = False) -> bool:
    """Install or refresh the runtime. False if it was left as it is."""
    folder().mkdir(parents=True, exist_ok=True)
    with locked(folder() / "runtime.lock"):
        found = status()
        if found.is_newer and not downgrade:
            if found.state == "newer" and not force:
                return False
            raise Problem(
                f"The installed runtime, {found.version}, "
                f"is newer than this Hookwright, {VERSION}.",
                "Upgrade Hookwright, or run `hookwright setup --downgrade`.",
            )
        if found.state == "current" and not force:
            return False
        root = Path(tempfile.mkdtemp(prefix=f"runtime-{VERSION}-", dir=folder()))
        try:
            _build(root)
            _switch_to(root)
        except BaseException:
            if (folder() / "current").resolve() != root.resolve():
                shutil.rmtree(root, ignore_errors=True)
            raise
    return True


def _build(root: Path) -> None:
    root.chmod(0o755)
    sources = _sources()
    for name, source in sources.items():
        target = root / name
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(source.read_bytes())
        if target.suffix == ".py":
            compiled = (
                target.parent / "__pycache__" / f"{target.stem}.{sys.implementation.cache_tag}.pyc"
            )
            py_compile.compile(
                str(target),
                str(compiled),
                optimize=0,
                invalidation_mode=py_compile.PycInvalidationMode.TIMESTAMP,
            )
    (root / "shfmt").chmod(0o755)
    (root / "python").symlink_to(_interpreter())
    (root / "git").symlink_to(Path(_git() or "/usr/bin/git").absolute())
    (root / _RECORD).write_text(
        json.dumps({"version": 1, "release": VERSION, "fingerprint": _fingerprint(sources)})
    )


def _switch_to(root: Path) -> None:
    current, draft = folder() / "current", folder() / "next"
    if current.is_symlink() and current.exists():
        os.utime(current)  # The grace period starts now.
    elif current.is_dir():
        shutil.rmtree(current)  # A copy that followed the link.
    draft.unlink(missing_ok=True)
    draft.symlink_to(root.name)
    os.replace(draft, current)
    for old in folder().glob("runtime-*"):
        if old != root and time.time() - old.stat().st_mtime > _GRACE_SECONDS:
            shutil.rmtree(old, ignore_errors=True)


def remove() -> None:
    """Only the runtime's own entries: the folder may also be the state folder."""
    for path in (folder() / "current", folder() / "next", *folder().glob("runtime*")):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
    with suppress(OSError):
        folder().rmdir()


def install_source() -> str:
    """Where others can get this Hookwright: its git URL without credentials, or a placeholder."""
    from importlib.metadata import distribution

    origin = json.loads(distribution("hookwright").read_text("direct_url.json") or "{}")
    if "vcs_info" not in origin:
        return "git+URL_OF_THE_HOOKWRIGHT_REPOSITORY"
    return "git+" + re.sub(r"(?<=://)(?!git@)[^/]*@", "", origin["url"]).partition("?")[0]
