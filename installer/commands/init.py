"""hookwright init"""

import shlex
from dataclasses import replace
from pathlib import Path

from ...guards import catalogue
from ...guards.policy import Policy
from ...guards.repository import Repository
from .. import installation, policy_edits, runtime, scopes, transcripts, ui
from ..apply import review_and_apply
from ..doctor import report
from ..plan import Plan
from ..policy_edits import Choices
from ..scopes import Scope


def run(
    named: list[str],
    deny_rules: bool | None,
    scope: str | None,
    yes: bool,
    dry_run: bool,
    project: Path | None,
) -> int:
    installation.require_known(named)
    asks = not yes and (ui.has_terminal() or not dry_run)
    if asks:
        ui.require_terminal()
    root = scopes.find_project(project)
    target = Scope(str(scope) if scope else _pick_scope(root, asks), root)
    target.require_own_files()
    installation.open_settings(Plan(root), target)  # Refuse a broken file before any question.
    found = installation.current_choices(Plan(root), target)
    choices = replace(found, guards=_with_tamper(_starting_guards(found, named), found))
    if asks:
        from .. import wizard

        choices = wizard.ask_choices(choices)
        choices.guards = _with_tamper(choices.guards, found)
        if deny_rules is None:
            deny_rules = wizard.ask_deny_rules(choices.guards, default=bool(found.added_deny_rules))
        _offer_replay(target, choices)

    def make_plan() -> Plan:
        plan = Plan(root)
        installation.install(
            plan,
            target,
            _rebased(choices, found, installation.current_choices(plan, target)),
            deny_rules,
        )
        return plan

    applied = review_and_apply(make_plan, yes=yes, dry_run=dry_run, prepare=runtime.ensure)
    if applied is None:
        return 0
    ui.say()
    examination = report.examine(root, target.name)
    report.show(examination, brief=True)
    _say_what_to_commit(target, applied[0])
    return 0 if examination.ok else 1


def _pick_scope(root: Path, asks: bool) -> str:
    here = [scope.name for scope in scopes.installed(root)]
    if not asks:
        return next((name for name in here if name != "user"), "project")
    from .. import wizard

    ui.say(("Hookwright", "bold"), f" for {ui.short(root, Path.home() / '.claude')}")
    names = [name for name in scopes.NAMES if not Scope(name, root).is_really_user_scope()]
    return wizard.ask_scope((here or names)[0], names)


def _starting_guards(found: Choices, named: list[str]) -> list[str]:
    """Naming a guard adds it. Only `uninstall` and the wizard take one away."""
    return list(dict.fromkeys([*found.guards, *named])) or catalogue.default_guards()


def _with_tamper(guards: list[str], found: Choices) -> list[str]:
    """tamper comes with the first guard. After that, the user may drop it."""

    def has_guard(names: list[str]) -> bool:
        return any(catalogue.entries()[name].kind != "hook" for name in names)

    is_first = has_guard(guards) and not has_guard(found.guards)
    return [*guards, "tamper"] if is_first and "tamper" not in guards else guards


def _rebased(chosen: Choices, asked_from: Choices, now: Choices) -> Choices:
    """The user's answers on top of the policy, which may have been edited meanwhile."""

    def merged(new: list[str], old: list[str], latest: list[str]) -> list[str]:
        return list(
            dict.fromkeys(
                [i for i in latest if i in new or i not in old] + [i for i in new if i not in old]
            )
        )

    return Choices(
        merged(chosen.guards, asked_from.guards, now.guards),
        merged(chosen.allow_paths, asked_from.allow_paths, now.allow_paths),
        {
            rule: verdict
            for rule, verdict in chosen.verdicts.items()
            if verdict != asked_from.verdicts[rule]
        },
        now.added_deny_rules,
    )


def _offer_replay(scope: Scope, choices: Choices) -> None:
    project = None if scope.name == "user" else scope.project
    if transcripts.find(project) and ui.confirm(
        "See what this would have stopped in your Claude Code history?", default=True
    ):
        from . import replay

        source = policy_edits.write_choices(
            scopes.read(scope.policy) or policy_edits.template(), scope.policy, choices
        )
        replay.show(replay.replay([Policy.parse(source)], project))
        ui.say()


def _say_what_to_commit(scope: Scope, plan: Plan) -> None:
    repository = Repository.holding(str(scope.project))
    if scope.name != "project" or not repository or not plan.edits:
        return
    shared = [
        scope.settings,
        scope.policy,
        *(scope.folder / "hooks" / name for name in ("hookwright.sh", ".gitattributes")),
    ]
    ignored = any(repository.ignores(str(path)) for path in shared)
    names = shlex.join(ui.short(path, scope.project) for path in shared)
    ui.say()
    ui.say(
        "To share this with your team, commit these files",
        " (git ignores some of them):" if ignored else ":",
    )
    ui.say((f"  git add {'-f ' * ignored}{names}", "bold"))
    ui.say("Each teammate then runs, once:")
    ui.say(
        (f"  uv tool install {shlex.quote(runtime.install_source())} && hookwright setup", "bold")
    )
