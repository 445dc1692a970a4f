"""Reads and checks a policy file. Runs only when the file has changed."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Collection
from difflib import get_close_matches
from typing import Any, NoReturn

from . import catalogue
from .limits import CannotJudge
from .shell.calls import program_name

FORMAT_VERSION = 1
VERDICTS = ("deny", "ask", "off")
_PATTERN_LISTS = ("program", "subcommand", "options", "unless")
_PATTERN_KEYS = (*_PATTERN_LISTS, "text")
_EXPECTATIONS = ("pass", "ask", "deny", "stop")


class PolicyError(CannotJudge):
    def __init__(self, name: str, line: int, problem: str) -> None:
        super().__init__(f"{name}, line {line}: {problem}", "core.policy")
        self.line = line
        self.problem = problem


class _Table:
    """One table of the file, which knows roughly where it stands."""

    def __init__(self, values: dict[str, Any], name: str, lines: list[str], start: int = 0) -> None:
        self.values, self.name, self.lines, self.start = values, name, lines, start

    def find(self, word: str, start: int) -> int:
        pattern = re.compile(rf"^[^#]*(?<![\w-]){re.escape(word)}(?![\w-])")
        lines = range(start, len(self.lines))
        return next((index for index in lines if pattern.match(self.lines[index])), start)

    def fail(self, key: str, problem: str, value: str = "") -> NoReturn:
        line = self.find(key, self.start)
        raise PolicyError(self.name, 1 + (self.find(value, line) if value else line), problem)

    def one_of(self, key: str, value: Any, known: Collection[str], what: str) -> str:
        if not isinstance(value, str) or value not in known:
            self._suggest(key, value, known, what)
        return value

    def _suggest(self, key: str, value: Any, known: Collection[str], what: str) -> NoReturn:
        close = get_close_matches(str(value), known, 1)
        hint = f"Did you mean `{close[0]}`?" if close else f"Use one of: {', '.join(known)}."
        hint = "`hookwright list` shows them all." if not close and len(known) > 20 else hint
        self.fail(key, f"unknown {what} `{value}`. {hint}", str(value))

    def only(self, known: Collection[str]) -> None:
        for key in self.values:
            self.one_of(key, key, known, "key")

    def text(self, key: str, default: str | None = None) -> str:
        value = self.values.get(key, default)
        if not isinstance(value, str) or (default is None and not value.strip()):
            self.fail(
                key,
                f"`{key}` must be text in quotes" if key in self.values else f"`{key}` is missing",
            )
        return value

    def texts(self, key: str) -> list[str]:
        value = self.values.get(key, [])
        values = [value] if isinstance(value, str) else value
        if not isinstance(values, list) or not all(
            isinstance(v, str) and v.strip() and "\0" not in v for v in values
        ):
            self.fail(key, f'`{key}` must be a list of texts, such as ["a", "b"]')
        return values

    def table(self, key: str) -> _Table:
        if not isinstance(value := self.values.get(key, {}), dict):
            self.fail(key, f"`{key}` must be a table: [{key}]")
        headers = (i for i, line in enumerate(self.lines) if line.strip().startswith(f"[{key}]"))
        return _Table(value, self.name, self.lines, next(headers, self.start))

    def tables(self, key: str) -> list[_Table]:
        values = self.values.get(key, [])
        if not isinstance(values, list) or not all(isinstance(value, dict) for value in values):
            self.fail(key, f"`{key}` must be a list of tables: [[{key}]]")
        starts = [i for i, line in enumerate(self.lines) if line.strip().startswith(f"[[{key}]]")]
        starts += [self.start] * len(values)
        return [
            _Table(value, self.name, self.lines, start)
            for value, start in zip(values, starts, strict=False)
        ]


def _load(source: bytes, name: str) -> _Table:
    try:
        text = source.decode("utf-8-sig")
        top = _Table(tomllib.loads(text), name, text.split("\n"))
    except UnicodeDecodeError as error:
        raise PolicyError(
            name, source.count(b"\n", 0, error.start) + 1, "this is not UTF-8 text"
        ) from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        number = int(line[1]) if line else source.count(b"\n") + 1
        raise PolicyError(name, number, f"not valid TOML: {error}") from None
    version = top.values.get("version")
    if type(version) is not int or version < 1:
        top.fail("version", f"the file must begin with `version = {FORMAT_VERSION}`")
    if version > FORMAT_VERSION:
        top.fail("version", f"format version {version} needs a newer Hookwright")
    return top


def compile(source: bytes, name: str) -> dict[str, Any]:
    top = _load(source, name)
    choices = catalogue.choices()
    with_options = {guard: entry.options for guard, entry in choices.items() if entry.options}
    top.only(["version", "guards", "added_deny_rules", "rules", "custom", "example", *with_options])
    top.texts("added_deny_rules")
    guards = top.texts("guards") if "guards" in top.values else catalogue.default_guards()
    chosen = {guard: choices[top.one_of("guards", guard, choices, "guard")] for guard in guards}

    options: dict[str, list[str]] = {}
    for guard, keys in with_options.items():
        top.table(guard).only(keys)
        options |= {f"{guard}.{key}": top.table(guard).texts(key) for key in keys}

    known = {rule: _Table(values, name, []) for rule, values in catalogue.rules().items()}
    for custom in top.tables("custom"):
        custom.only(["id", "verdict", "reason", "match", *_PATTERN_KEYS])
        rule = "custom." + custom.text("id")
        if rule in known or not re.fullmatch(r"[\w.-]+", rule):
            custom.fail("id", "`id` must be unique, and hold only letters, digits and dashes")
        if not custom.tables("match") and not custom.texts("program"):
            custom.fail("id", "`program` is missing")
        known[rule] = custom
    verdicts = _verdicts(top.table("rules"), known)
    active = (catalogue.CORE, "custom", *chosen)
    verdicts = {r: v for r, v in verdicts.items() if v != "off" and r.partition(".")[0] in active}

    patterns: dict[str, list[dict[str, Any]]] = {}
    for rule, table in known.items():
        for pattern in _patterns(table):
            for program in pattern.pop("program") if rule in verdicts else ():
                patterns.setdefault(program_name(program), []).append(pattern | {"rule": rule})
    hooks: dict[str, list[str]] = {}
    for entry in chosen.values():
        for event in entry.events:
            hooks.setdefault(event, []).append(entry.module)
    return {
        "guards": list(chosen),
        "verdicts": verdicts,
        "advice": {rule: known[rule].text("reason") for rule in verdicts},
        "modules": {e.module: set(e.judges.split()) for e in chosen.values() if e.judges},
        "patterns": patterns,
        "options": options,
        "examples": [_example(table) for table in top.tables("example")],
        "hooks": hooks,
    }


def _verdicts(overrides: _Table, known: dict[str, _Table]) -> dict[str, str]:
    verdicts = {}
    for rule, table in known.items():
        table.text("reason")
        verdicts[rule] = table.one_of("verdict", table.text("verdict"), VERDICTS, "verdict")
    for key, value in overrides.values.items():
        # `rm.unknown-target = "off"` without quotes is a nested table.
        flat = (
            {f"{key}.{k}": v for k, v in value.items()} if isinstance(value, dict) else {key: value}
        )
        for rule, verdict in flat.items():
            overrides.one_of(rule, rule, known, "rule")
            verdicts[rule] = overrides.one_of(rule, verdict, VERDICTS, "verdict")
            if verdict == "off" and known[rule].values.get("required"):
                overrides.fail(
                    rule, f"`{rule}` cannot be off: a guard that cannot judge never passes"
                )
    return verdicts


def _patterns(rule: _Table) -> list[dict[str, Any]]:
    """The rule's own keys make one pattern, or are the defaults for each table in `match`."""
    patterns = []
    for match in rule.tables("match") or [rule]:
        if match is not rule:
            match.only(_PATTERN_KEYS)
        merged = _Table(rule.values | match.values, rule.name, rule.lines, rule.start)
        pattern: dict[str, Any] = {key: merged.texts(key) for key in _PATTERN_LISTS}
        pattern["text"] = merged.text("text", "")
        if match is not rule and not pattern["program"]:
            merged.fail("match", "`program` is missing")
        for program in pattern["program"]:
            if " " in program:
                merged.fail(
                    "program", f"`{program}` is more than a program. Put the rest in `subcommand`"
                )
        for key in ("options", "unless"):
            if not all(option.startswith("-") for option in pattern[key]):
                merged.fail(key, f"each of `{key}` must begin with a dash")
        try:
            re.compile(pattern["text"])
        except re.error as error:
            merged.fail("text", f"`text` is not a regular expression: {error}")
        patterns.append(pattern)
    return patterns


def _example(table: _Table) -> dict[str, Any]:
    table.only(("command", "expect"))
    expect = table.one_of("expect", table.text("expect"), _EXPECTATIONS, "expectation")
    return {"command": table.text("command"), "expect": expect, "line": table.start + 1}
