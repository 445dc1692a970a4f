"""bashlex is an independent parser. Whatever command it finds, the reader has found too."""

import re

import bashlex

from hookwright.guards.shell import reader
from hookwright.guards.shell.calls import program_name
from support import load_cases

# The reader evaluates these itself, so they are no calls.
DECLARATIONS = {"export", "local", "declare", "readonly", "typeset"}


def programs(node):
    if node.kind == "command":
        words = [part.word for part in node.parts if part.kind == "word"]
        if words and re.fullmatch(r"[\w./-]+", words[0]):
            yield words[0]
    for name in ("parts", "list", "command", "redirects", "output"):
        children = getattr(node, name, [])
        for child in children if isinstance(children, list) else [children]:
            if isinstance(child, bashlex.ast.node):
                yield from programs(child)


def test_the_reader_misses_no_command_that_bashlex_finds(shop):
    compared, missed = 0, []
    for command in (case["command"] for case in load_cases() if "command" in case):
        try:
            trees = bashlex.parse(command)
        except Exception:  # It fails in many ways on syntax that it lacks.
            continue
        with shop.environment():
            reading = reader.read(command, str(shop.project))
        functions = set(re.findall(r"(\w+) ?\(\) ?[{(]|function (\w+)", command))
        seen = {call.program for call in reading.calls} | DECLARATIONS
        seen |= {name for pair in functions for name in pair}
        theirs = {program_name(word) for tree in trees for word in programs(tree)}
        compared += 1
        missed += [(command, theirs - seen)] * bool(theirs - seen)
    assert missed == []
    assert compared > 500
