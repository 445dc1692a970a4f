"""Brace expansion, on the parts of a word."""

from __future__ import annotations

from .. import limits

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .syntax import Node

    Atom = str | Node  # one unquoted character, an escaped one, or any other part of the word


def expand(parts: list[Node]) -> list[list[Node]]:
    atoms: list[Atom] = []
    for part in parts:
        if part["Type"] == "Lit":
            chars = iter(part["Value"])
            atoms += [char + next(chars, "") if char == "\\" else char for char in chars]
        else:
            atoms.append(part)
    return [_parts(variant) for variant in _expand(atoms)]


def _expand(atoms: list[Atom]) -> list[list[Atom]]:
    for start, atom in enumerate(atoms):
        if atom == "{" and (group := _group(atoms, start)):
            choices, end = group
            middles = [middle for choice in choices for middle in _expand(choice)]
            tails = _expand(atoms[end + 1 :])
            limits.enforce(len(middles) * len(tails), limits.WORDS, "words from braces")
            size = len(middles) * len(tails) * len(atoms)
            limits.enforce(size, limits.TEXT_BYTES, "bytes from braces")
            return [atoms[:start] + middle + tail for middle in middles for tail in tails]
    return [atoms]


def _group(atoms: list[Atom], start: int) -> tuple[list[list[Atom]], int] | None:
    """The choices of the group that opens here, and where it closes."""
    choices: list[list[Atom]] = [[]]
    depth = 0
    for index in range(start + 1, len(atoms)):
        atom = atoms[index]
        if atom == "}" and not depth:
            choices = choices if len(choices) > 1 else _sequence(choices[0])
            return (choices, index) if choices else None
        depth += (atom == "{") - (atom == "}")
        if atom == "," and not depth:
            choices.append([])
        else:
            choices[-1].append(atom)
    return None


def _sequence(atoms: list[Atom]) -> list[list[Atom]]:
    bounds = "".join(atom if isinstance(atom, str) else "?" for atom in atoms).split("..")
    if len(bounds) not in (2, 3):
        return []
    letters = all(len(bound) == 1 and bound.isalpha() for bound in bounds[:2])
    try:
        first, last = (ord(bound) if letters else int(bound) for bound in bounds[:2])
        step = abs(int(bounds[2])) or 1 if len(bounds) == 3 else 1
    except ValueError:
        return []
    limits.enforce(abs(last - first) // step, limits.WORDS, "words from braces")
    width = max(len(bound) if bound.startswith("0") else 0 for bound in bounds[:2])
    numbers = range(first, last + 1, step) if first <= last else range(first, last - 1, -step)
    return [[chr(number) if letters else str(number).zfill(width)] for number in numbers]


def _parts(atoms: list[Atom]) -> list[Node]:
    parts: list[Node] = []
    for atom in atoms:
        if not isinstance(atom, str):
            parts.append(atom)
        elif parts and parts[-1]["Type"] == "Lit":
            parts[-1]["Value"] += atom
        else:
            parts.append({"Type": "Lit", "Value": atom})
    return parts
