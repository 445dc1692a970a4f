"""The wizard's questions. Ctrl-C raises KeyboardInterrupt, and nothing has been written by then."""

from dataclasses import replace
from typing import Any

import questionary
from questionary import Choice, Separator

from ..guards import catalogue
from ..guards.reasons import printable
from . import ui
from .installation import deny_rules_for
from .policy_edits import Choices

_SCOPES = {
    "project": "project  Everyone who clones this repository. Its files are committed",
    "local": "local    Only you, only this clone. Git ignores its files",
    "user": "user     Only you, in every project on this machine",
}
_HEADINGS = {"guard": "Guards", "pack": "Rule packs", "hook": "Ready-made hooks"}


def _select(question: str, options: dict[str, str], default: str) -> str:
    choices = [Choice(title, value) for value, title in options.items()]
    return str(questionary.select(question, choices, default=default).unsafe_ask())


def ask_scope(default: str, names: list[str]) -> str:
    return _select("Who should be guarded?", {name: _SCOPES[name] for name in names}, default)


def _ask_guards(ticked: list[str]) -> list[str]:
    rows: list[Any] = []
    for kind, heading in _HEADINGS.items():
        entries = [entry for entry in catalogue.choices().values() if entry.kind == kind]
        rows.append(Separator(heading))
        rows += [
            Choice(f"{e.name:12}{e.summary}", e.name, checked=e.name in ticked) for e in entries
        ]
    question = questionary.checkbox(
        "What should be installed?",
        rows,
        instruction="(space ticks, enter accepts)",
        validate=lambda names: (
            bool(names) or "Tick at least one. `hookwright uninstall` removes all."
        ),
        style=questionary.Style([("selected", "noreverse fg:ansigreen")]),
    )
    return list(question.unsafe_ask())


def ask_choices(current: Choices) -> Choices:
    choices = replace(current, guards=_ask_guards(current.guards), verdicts=dict(current.verdicts))
    if "rm" in choices.guards:
        shown = printable(", ".join(current.allow_paths))
        question = "More folders where deleting is allowed (comma-separated, or none):"
        answer = questionary.text(question, default=shown).unsafe_ask()
        if answer != shown:
            choices.allow_paths = [path.strip() for path in answer.split(",") if path.strip()]
    if "gh-merge" in choices.guards:
        options = {"deny": "deny  Refuse it", "ask": "ask   Ask me each time"}
        verdict = current.verdicts["gh-merge.merge"]
        options.setdefault(verdict, "off   As the policy says now")
        choices.verdicts["gh-merge.merge"] = _select(
            "When the agent merges a pull request:", options, verdict
        )
    if "git" in choices.guards:
        was_on = current.verdicts["git.push-default"] != "off"
        if (
            ui.confirm("Also ask before a plain push to the default branch?", default=was_on)
            != was_on
        ):
            choices.verdicts["git.push-default"] = "off" if was_on else "ask"
    return choices


def ask_deny_rules(guards: list[str], *, default: bool) -> bool:
    rules = deny_rules_for(guards)
    if not rules:
        return False
    ui.say(
        (
            "  An @file mention and a skill's inline command fire no hook. These rules cover them:",
            "dim",
        )
    )
    ui.say(("  " + ", ".join(rules), "dim"))
    costs = {
        "secrets": "`ls .env` and `grep -q KEY .env`",
        "gh-merge": "a merge that you would approve",
    }
    cost = ", and ".join(text for name, text in costs.items() if name in guards)
    ui.say((f"  Their cost: Claude Code then also refuses {cost}.", "dim"))
    return ui.confirm("Add these permissions.deny rules?", default=default)
