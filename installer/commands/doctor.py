"""hookwright doctor"""

import sys
from contextlib import nullcontext, redirect_stdout
from dataclasses import replace
from pathlib import Path

from ...guards import catalogue
from ...guards.limits import CannotJudge
from .. import installation, runtime, scopes, ui
from ..apply import review_and_apply
from ..doctor import other_hooks, report
from ..errors import USAGE, Problem
from ..plan import Plan
from ..scopes import Scope


def run(
    live: bool,
    fix: bool,
    scope: str | None,
    yes: bool,
    dry_run: bool,
    as_json: bool,
    project: Path | None,
) -> int:
    if dry_run and not fix:
        raise Problem("--dry-run goes with --fix.", code=USAGE)
    root = scopes.find_project(project)
    if fix:
        if not yes and not dry_run:
            ui.require_terminal()
        with redirect_stdout(sys.stderr) if as_json else nullcontext():
            _fix(report.examine(root, scope), scope, yes=yes, dry_run=dry_run)
    examination = report.examine(root, scope, live=live)
    if as_json:
        ui.print_json(report.as_json(examination))
    else:
        report.show(examination)
    return 0 if examination.ok else 1


def _fix(examination: report.Examination, only: str | None, *, yes: bool, dry_run: bool) -> None:
    facts, found = examination.facts, {finding.id for finding in examination.findings}
    quotes = "hook-unquoted" in found and (
        yes
        or dry_run
        or ui.confirm("Quote $CLAUDE_PROJECT_DIR in your other hooks too?", default=True)
    )

    def make_plan() -> Plan:
        plan = Plan(facts.project)
        for install in facts.installs:
            try:
                _repair(plan, install.scope)
            except (Problem, CannotJudge) as error:
                plan.remarks.append(f"This needs your hand first: {error}")
        for source in facts.sources if quotes else ():
            if source.scope != "managed" and only in (None, source.scope) and source.settings:
                other_hooks.quote_project_dir(plan, source.path)
        return plan

    def refresh_runtime() -> None:
        if facts.installs and runtime.ensure(force="probe-failed" in found):
            ui.say("Refreshed the runtime.")

    review_and_apply(make_plan, yes=yes, dry_run=dry_run, prepare=refresh_runtime)
    ui.say()


def _repair(plan: Plan, scope: Scope) -> None:
    if scope.launcher:  # Needs neither the settings nor the policy to be readable.
        plan.write(scope.launcher, installation.launcher_text(), is_ours=True)
    choices = installation.current_choices(plan, scope)
    if not plan.read(scope.policy):
        choices = replace(choices, guards=catalogue.default_guards())
    installation.install(plan, scope, choices)
