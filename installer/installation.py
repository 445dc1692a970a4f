"""From the wanted state of a scope to a plan."""

import os
import re
from dataclasses import replace
from pathlib import Path

from ..guards import catalogue, places
from ..guards.limits import CannotJudge
from ..guards.paths import shared_git_folder
from ..guards.repository import Repository
from . import handlers, policy_edits
from .errors import USAGE, Problem
from .plan import Plan
from .policy_edits import Choices
from .scopes import Scope
from .settings import WHOLE_FILE, InvalidSettings, Settings

_DENY = ("permissions", "deny")
_ATTRIBUTES = "hookwright.sh text eol=lf"
_MARK = "# Added by hookwright"


def launcher_text() -> bytes:
    return Path(places.TEMPLATES, "hookwright.sh").read_bytes()


def require_known(names: list[str]) -> None:
    from difflib import get_close_matches

    for name in names:
        if name not in catalogue.choices():
            close = get_close_matches(name, catalogue.choices(), 1)
            hint = (
                f"Did you mean `{close[0]}`?"
                if close
                else f"Choose from: {', '.join(catalogue.choices())}."
            )
            raise Problem(f"There is no guard named `{name}`.", hint, USAGE)


def current_choices(plan: Plan, scope: Scope) -> Choices:
    """With no policy yet, no guards."""
    return policy_edits.read_choices(_policy_text(plan, scope), scope.policy)


def _policy_text(plan: Plan, scope: Scope) -> bytes:
    return plan.read(scope.policy) or policy_edits.template()


def deny_rules_for(guards: list[str]) -> list[str]:
    return [
        rule
        for name, entry in catalogue.entries().items()
        if name in guards
        for rule in entry.deny_rules
    ]


def open_settings(plan: Plan, scope: Scope) -> Settings:
    settings = Settings(
        scope.settings, plan.read(scope.settings), plan.notes(scope, scope.settings)
    )
    if "hookwright.sh" not in settings.root.text and not plan.receipt(scope).scopes.get(scope.name):
        settings.notes.clear()  # They describe an install that has since been removed by hand.
    return settings


def install(plan: Plan, scope: Scope, choices: Choices, deny_rules: bool | None = None) -> None:
    """The settings are written last, so that they never name a file that is not there yet."""
    scope.require_own_files()
    settings = open_settings(plan, scope)
    handlers.register(settings, scope.name, handlers.wanted_groups(scope.name, choices.guards))
    offered = deny_rules_for(choices.guards)
    kept = [rule for rule in choices.added_deny_rules if rule in offered]
    added = _set_deny_rules(
        settings, choices.added_deny_rules, kept if deny_rules is None else offered * deny_rules
    )
    plan.receipt(scope).scopes[scope.name] = added

    policy = _policy_text(plan, scope)
    choices = replace(choices, added_deny_rules=added)
    plan.write(
        scope.policy, policy_edits.write_choices(policy, scope.policy, choices), is_ours=True
    )
    if scope.launcher:
        plan.write(scope.launcher, launcher_text(), is_ours=True)
    if scope.name == "project":
        _set_line(plan, scope, scope.folder / "hooks/.gitattributes", _ATTRIBUTES, present=True)
    elif scope.name == "local":
        _ignore(plan, scope, [scope.policy, scope.settings], present=True)
        if is_tracked(scope.settings):
            plan.remarks.append(f"git tracks {scope.settings}, so this install would be committed.")
    plan.write(scope.settings, settings.data())
    _remove_copies(plan, scope)
    if scope.name == "project":
        set_companion(plan, scope, choices.guards)


def set_companion(plan: Plan, scope: Scope, guards: list[str]) -> None:
    """The handler that guards a client which was started in a subfolder or a worktree."""
    local = scope.sibling("local")
    groups = handlers.wanted_groups("companion", guards)
    is_there = b"hookwright.sh" in (plan.read(local.settings) or b"")
    if local.settings.resolve() == scope.settings.resolve() or not (groups or is_there):
        return
    settings = open_settings(plan, local)
    handlers.register(settings, "companion", groups)
    if groups:
        _ignore(plan, local, [local.settings], present=True)
    plan.write(local.settings, settings.data())


def _remove_copies(plan: Plan, scope: Scope) -> None:
    """A copy of our handler in a higher scope would replace it, options included."""
    for name in {"user": ("project", "local"), "project": ("local",)}.get(scope.name, ()):
        higher = scope.sibling(name)
        if higher.settings.resolve() == scope.settings.resolve():
            continue
        try:
            settings = Settings(higher.settings, plan.read(higher.settings), {"": ""})
        except InvalidSettings:
            continue  # The client ignores it.
        if handlers.registered(settings, scope.name):
            if higher.folder == scope.folder:
                settings = open_settings(plan, higher)
            handlers.register(settings, scope.name, {})
            plan.write(higher.settings, settings.data())


def uninstall(plan: Plan, scope: Scope) -> None:
    """The settings are written first, so that they never name a file that is gone."""
    receipt = plan.receipt(scope)
    added = receipt.scopes.get(scope.name, [])
    try:
        added = current_choices(plan, scope).added_deny_rules if plan.read(scope.policy) else added
    except CannotJudge:
        if not receipt.exists:
            plan.remarks.append("The policy is broken, so any deny rules that it lists stay.")
    settings = open_settings(plan, scope)
    _set_deny_rules(settings, added, [])
    handlers.register(settings, scope.name, {})
    plan.write(scope.settings, settings.data())
    receipt.scopes.pop(scope.name, None)
    if scope.name == "project":
        set_companion(plan, scope, [])
        _set_line(plan, scope, scope.folder / "hooks/.gitattributes", _ATTRIBUTES, present=False)
    for path in (scope.launcher, scope.policy):
        if path:
            plan.write(path, None, is_ours=True)

    local = scope.sibling("local")
    if scope.name == "local":
        _ignore(plan, local, [local.policy], present=False)
    if scope.name != "user" and b"hookwright.sh" not in (plan.read(local.settings) or b""):
        _ignore(plan, local, [local.settings], present=False)
    others = [] if scope.name == "user" else [scope.sibling("project").policy, local.policy]
    receipt.wanted = any(plan.read(path) is not None for path in others)
    guessed = [scope.folder / "hooks", *[scope.folder] * (scope.name != "user")]
    plan.empty_folders += (
        map(Path, receipt.folders) if receipt.exists else guessed * bool(plan.edits)
    )


def _set_deny_rules(settings: Settings, ours: list[str], wanted: list[str]) -> list[str]:
    """Returns the rules that are ours afterwards: not those that the user already had."""

    def present() -> list[object]:
        node = settings.root.find(*_DENY)
        return node.value if node and isinstance(node.value, list) else []

    adding = [rule for rule in wanted if rule in ours or rule not in present()]
    if set(adding) == set(ours) and all(rule in present() for rule in ours):
        return ours
    for rule in dict.fromkeys(ours):
        if rule in present():
            path = (*_DENY, present().index(rule))
            settings.remove([node for end in range(4) if (node := settings.root.find(*path[:end]))])
    for rule in reversed(
        adding
    ):  # Before the user's own: after them, an exception would weaken them.
        settings.add(_DENY, rule, first=True)
    return adding


def is_tracked(path: Path) -> bool:
    repository = Repository.holding(str(path.parent))
    return bool(
        repository
        and repository.run("ls-files", "--error-unmatch", "--", f":(literal){path}")[0] == 0
    )


def _ignore(plan: Plan, scope: Scope, paths: list[Path], *, present: bool) -> None:
    """Through .git/info/exclude, which is itself never committed."""
    repository = Repository.holding(str(scope.project))
    if repository is None:
        return
    exclude = Path(shared_git_folder(repository.top), "info/exclude")
    for path in paths:
        if not present or not repository.ignores(str(path)):
            pattern = re.sub(r"([*?\[\\])", r"\\\1", os.path.relpath(path, repository.top)).replace(
                "\n", "?"
            )
            _set_line(plan, scope, exclude, "/" + pattern, present=present)


def _set_line(plan: Plan, scope: Scope, path: Path, line: str, *, present: bool) -> None:
    """Add or remove a marked line. A file without a final newline stays without one."""
    data, notes = plan.read(path), plan.notes(scope, path)
    text = os.fsdecode(data or b"")
    newline = "\r\n" if "\r\n" in text else "\n"
    block = re.escape(_MARK) + r"\r?\n" + re.escape(line)
    without = re.sub(rf"{block}\r?\n|(\r?\n)?{block}\Z", "", text)
    if present and without == text:
        if _MARK not in text:
            notes[WHOLE_FILE] = None if data is None else ""
        added = _MARK + newline + line
        plan.write(
            path,
            os.fsencode(
                text + added + newline if text[-1:] in ("", "\n") else text + newline + added
            ),
        )
    elif not present and without != text:
        plan.write(
            path, os.fsencode(without) if without or notes.get(WHOLE_FILE) is not None else None
        )
