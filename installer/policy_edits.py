"""Changes a policy file with tomlkit, keeping its comments and layout."""

import codecs
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import tomlkit

from ..guards import catalogue, places
from ..guards.policy import Policy


@dataclass
class Choices:
    """The parts of a policy that the installer sets."""

    guards: list[str]
    allow_paths: list[str] = field(default_factory=list)
    verdicts: dict[str, str] = field(default_factory=dict)  # only those that the wizard asks about
    added_deny_rules: list[str] = field(default_factory=list)


WIZARD_RULES = ("gh-merge.merge", "git.push-default")


def _newline(data: bytes) -> str:
    """For new lines. In a file with both kinds, each old line keeps its own."""
    return "\r\n" if data.count(b"\r\n") == data.count(b"\n") > 0 else "\n"


def _document(data: bytes) -> tomlkit.TOMLDocument:
    return tomlkit.parse(data.decode("utf-8-sig").replace(_newline(data), "\n"))


def _override(rules: Any, rule: str) -> tuple[Any, str]:
    """The table and key that hold a rule's verdict. Without quotes, its id makes a nested table."""
    guard, _, name = rule.partition(".")
    return (rules[guard], name) if name in rules.get(guard, ()) else (rules, rule)


def read_choices(data: bytes, path: Path) -> Choices:
    """Raises PolicyError, with the line, if the file has a mistake."""
    policy, document = Policy.parse(data, str(path)), _document(data).unwrap()
    verdicts = {}
    for rule in WIZARD_RULES:
        table, key = _override(document.get("rules", {}), rule)
        verdicts[rule] = table.get(key, catalogue.rules()[rule]["verdict"])
    added = document.get("added_deny_rules", [])
    return Choices(
        policy.guards,
        policy.options["rm.allow_paths"],
        verdicts,
        [added] if isinstance(added, str) else added,
    )


def template() -> bytes:
    return Path(places.TEMPLATES, "policy.toml").read_bytes()


def write_choices(data: bytes, path: Path, choices: Choices) -> bytes:
    before, document = read_choices(data, path), _document(data)
    if set(choices.guards) != set(before.guards):
        _set_list(document, "guards", choices.guards)
    if choices.allow_paths != before.allow_paths:
        _set_list(document.setdefault("rm", {}), "allow_paths", choices.allow_paths)
    for rule, verdict in choices.verdicts.items():
        if verdict != before.verdicts[rule]:
            table, key = _override(document.setdefault("rules", {}), rule)
            table[key] = verdict
    if choices.added_deny_rules != before.added_deny_rules:
        _set_list(document, "added_deny_rules", choices.added_deny_rules)
        if not choices.added_deny_rules:
            del document["added_deny_rules"]
    text = tomlkit.dumps(document).replace("\n", _newline(data))
    return text.encode("utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8")


def _set_list(table: Any, key: str, wanted: list[str]) -> None:
    """Item by item, so that comments beside the items that stay are kept."""
    if not isinstance(table.get(key), list):
        table[key] = []
    items = table[key]
    for index in reversed(range(len(items))):
        if items[index] not in wanted:
            del items[index]
    for item in wanted:
        if item not in items:
            items.append(item)
