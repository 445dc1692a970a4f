"""hookwright setup"""

from pathlib import Path

from ...guards import VERSION
from ...guards.limits import CannotJudge
from .. import installation, runtime, scopes, ui
from ..apply import apply
from ..doctor import report
from ..errors import Problem
from ..plan import Plan


def run(downgrade: bool, scope: str | None, project: Path | None) -> int:
    runtime.ensure(force=True, downgrade=downgrade)
    ui.say(f"Runtime {VERSION} is installed in {runtime.folder()}")
    root = scopes.find_project(project)
    found = scopes.installed(root, scope)
    for each in found:
        if each.name == "project" and not installation.is_tracked(each.sibling("local").settings):
            _add_companion(each)
    if not found:
        return 0
    examination = report.examine(root, scope)
    report.show(examination, brief=True)
    return 0 if examination.ok else 1


def _add_companion(scope: scopes.Scope) -> None:
    """It only serves subfolders, so a failure here must not fail a container build."""
    try:
        plan = Plan(scope.project)
        installation.set_companion(plan, scope, installation.current_choices(plan, scope).guards)
        receipt = plan.receipt(scope)
        if not receipt.exists:  # In a clone, these folders exist only for the files in them.
            receipt.folders += [str(scope.folder), str(scope.folder / "hooks")]
        if plan.edits:
            apply(plan)
    except (Problem, CannotJudge) as error:
        ui.say((f"Clients started in a subfolder stay unguarded: {error}", "yellow"))
