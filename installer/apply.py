"""Carries out a plan: wholly or not at all, and with backups."""

import os
import shutil
import stat
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from ..guards.records import store
from . import ui
from .errors import Problem
from .locks import locked
from .plan import Edit, Plan
from .scopes import read

_ATTEMPTS = 5


class ChangedMeanwhile(Problem):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} changed after it was read.", "Nothing was written. Try again.")


def _draft_of(path: Path) -> Path:
    """A fixed name, so that the next run clears up after one that was killed."""
    target = path.resolve()
    return target.with_name(f".{target.name}.hookwright-tmp")


def _stage(path: Path, data: bytes, like: os.stat_result | None, mode: int = 0o666) -> None:
    draft = _draft_of(path)
    draft.unlink(missing_ok=True)
    descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if like else mode)
    with open(descriptor, "wb") as file:
        file.write(data)
        file.flush()
        if like:
            with suppress(PermissionError):
                os.fchown(descriptor, like.st_uid, like.st_gid)
            os.fchmod(descriptor, stat.S_IMODE(like.st_mode))
        os.fsync(descriptor)


def _status(path: Path) -> os.stat_result | None:
    return path.stat() if path.exists() else None


def _put(path: Path, data: bytes | None, like: os.stat_result | None) -> None:
    if data is None:
        path.resolve().unlink(missing_ok=True)
    else:
        _stage(path, data, like, 0o600)
        os.replace(_draft_of(path), path.resolve())


def _commit(edit: Edit, undo: ExitStack) -> None:
    like = _status(edit.path)
    if edit.after is not None:
        os.replace(_draft_of(edit.path), edit.path.resolve())
    elif edit.is_ours and edit.path.is_symlink():
        target = edit.path.readlink()
        edit.path.unlink()
        undo.callback(edit.path.symlink_to, target)
        return
    else:
        edit.path.resolve().unlink()
    undo.callback(_put, edit.path, edit.before, like)


def _back_up(plan: Plan, undo: ExitStack) -> Path | None:
    saved = [edit for edit in plan.edits if edit.before is not None]
    if not saved:
        return None
    prefix = f"{time.strftime('%Y-%m-%d-%H%M%S')}-{plan.project.name[:40]}-"
    folder = Path(tempfile.mkdtemp(prefix=prefix, dir=store.make_folder("backups")))
    undo.callback(shutil.rmtree, folder, ignore_errors=True)
    for edit in saved:
        in_project = any(
            edit.path.is_relative_to(plan.project / name) for name in (".claude", ".git")
        )
        _put(folder / (("" if in_project else "user-") + edit.path.name), edit.before, None)
    return folder


def _missing_folders(plan: Plan) -> list[Path]:
    """Parents first."""
    files = [edit.path.resolve() for edit in plan.edits if edit.after is not None]
    return sorted({folder for file in files for folder in file.parents if not folder.exists()})


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _clear_drafts(plan: Plan) -> None:
    for path in plan.files:
        with suppress(OSError):
            _draft_of(path).unlink()


def _write(plan: Plan, prepare: Callable[[], object], undo: ExitStack) -> Path | None:
    backups = _back_up(plan, undo)
    folders = _missing_folders(plan)
    # The receipt comes first and goes last, so that a run which is killed can be finished.
    for receipt in plan.receipts.values():
        if receipt.wanted and plan.edits:
            receipt.folders += [
                str(folder) for folder in folders if str(folder) not in receipt.folders
            ]
            store.make_folder("receipts")
            undo.callback(_put, receipt.path, read(receipt.path), None)
            _put(receipt.path, receipt.data(), None)
    for folder in folders:
        folder.mkdir()
        undo.callback(_remove_if_empty, folder)
    undo.callback(_clear_drafts, plan)
    for edit in plan.edits:
        if edit.after is not None:
            _stage(edit.path, edit.after, _status(edit.path))
    prepare()
    _verify(plan)
    for edit in plan.edits:
        _commit(edit, undo)
    return backups


def _verify(plan: Plan) -> None:
    for edit in plan.files.values():
        if read(edit.path) != edit.before:
            raise ChangedMeanwhile(edit.path)


def apply(plan: Plan, prepare: Callable[[], object] = lambda: None) -> Path | None:
    """`prepare` runs once every file is known to be writable. Returns the folder of backups."""
    try:
        with locked(Path(store.make_folder(""), "edits.lock")), ExitStack() as undo:
            _verify(plan)
            backups = _write(plan, prepare, undo)
            undo.pop_all()
            _clear_drafts(plan)
            for folder in sorted(plan.empty_folders, reverse=True):
                _remove_if_empty(folder)
            for receipt in plan.receipts.values():
                if not receipt.wanted:
                    receipt.path.unlink(missing_ok=True)
    except OSError as error:
        where = str(error.filename or "a file").removesuffix(".hookwright-tmp")
        raise Problem(
            f"Could not write {where}: {error.strerror}.", "All files are as they were."
        ) from None
    return backups


def review_and_apply(
    make_plan: Callable[[], Plan],
    *,
    yes: bool,
    dry_run: bool,
    prepare: Callable[[], object] = lambda: None,
) -> tuple[Plan, Path | None] | None:
    """Plan, diff, confirm, apply. None if nothing was applied."""
    for attempts_left in reversed(range(_ATTEMPTS)):
        plan = make_plan()
        plan.show()
        for remark in plan.remarks:
            ui.say((remark, "yellow"))
        if not plan.edits:
            ui.say("No file needs to change.")
        if dry_run:
            ui.say("Dry run: nothing was written.")
            break
        if plan.edits and not yes and not ui.confirm("Write these changes?", default=True):
            raise Problem("Nothing was written.")
        try:
            backups = apply(plan, prepare)
        except ChangedMeanwhile as error:
            if not attempts_left:
                raise
            ui.say((f"{error} This is the plan for the new text:", "yellow"))
            continue
        if backups:
            ui.say(f"Backups are in {backups}")
        return plan, backups
    return None
