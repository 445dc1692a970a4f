"""hookwright uninstall"""

import shutil
from dataclasses import replace
from pathlib import Path

from ...guards.records import store
from .. import installation, runtime, scopes, ui
from ..apply import review_and_apply
from ..errors import USAGE, Problem
from ..plan import Plan, Receipt
from ..scopes import Scope


def run(
    named: list[str], purge: bool, scope: str | None, yes: bool, dry_run: bool, project: Path | None
) -> int:
    installation.require_known(named)
    if named and purge:
        raise Problem(
            "--purge removes the runtime, which the remaining guards need.",
            "Name no guards with it.",
            USAGE,
        )
    if not yes and not dry_run:
        ui.require_terminal()
    root = scopes.find_project(project)
    candidates = [Scope(name, root) for name in ([str(scope)] if scope else ["project", "local"])]
    targets = [target for target in candidates if _has_traces(target)]
    if not targets:
        elsewhere = [found for found in scopes.installed(root) if found not in candidates]
        ui.say(
            "Nothing is installed here.",
            *(f" For the {s.name} scope: hookwright uninstall --scope {s.name}" for s in elsewhere),
        )

    def make_plan() -> Plan:
        plan = Plan(root)
        for target in targets:
            _remove(plan, target, named)
        return plan

    applied = review_and_apply(make_plan, yes=yes, dry_run=dry_run) if targets else None
    if applied and applied[1]:
        for edit in applied[0].edits:
            if edit.after is None and edit.path.suffix == ".toml":
                (copy,) = applied[1].glob(f"*{edit.path.name}")
                ui.say(f"Your policy, with any edits of yours, is kept at {copy}")
    if purge:
        _purge(yes=yes, dry_run=dry_run)
    return 0


def _has_traces(scope: Scope) -> bool:
    """Also of a run that was killed, or of an install that a teammate has removed."""
    if scope.is_really_user_scope():
        return False
    has_companion = scope.name == "project" and b"companion || exit" in (
        scopes.read(scope.sibling("local").settings) or b""
    )
    return scope.is_installed() or has_companion or scope.name in Receipt.load(scope).scopes


def _remove(plan: Plan, scope: Scope, named: list[str]) -> None:
    if not named:
        installation.uninstall(plan, scope)
        return
    choices = installation.current_choices(plan, scope)
    remaining = [name for name in choices.guards if name not in named]
    plan.remarks += [
        f"{name} is not installed in the {scope.name} scope."
        for name in named
        if name not in choices.guards
    ]
    if remaining == choices.guards:
        return
    if remaining in ([], ["tamper"]):  # tamper only came along with the others.
        installation.uninstall(plan, scope)
    else:
        installation.install(plan, scope, replace(choices, guards=remaining))


def _purge(*, yes: bool, dry_run: bool) -> None:
    folder = runtime.folder()
    ui.say(
        f"The runtime in {folder} serves all your projects. Without it, "
        "those that are still guarded ask on every call."
    )
    if dry_run or not (yes or ui.confirm("Remove it?", default=False)):
        return
    runtime.remove()
    for name in ("cache", "sessions", "last-call", "approvals", "live"):
        shutil.rmtree(store.path_of(name), ignore_errors=True)
    ui.say(f"Removed. Backups and logs stay in {store.path_of('')}")
