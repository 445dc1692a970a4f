"""Reads a program's arguments by a table of its options.

A table is a string of entries such as `-u|--user=`. The last spelling names the option. `=` after
it takes a value, `==` two, and `?` one that must be attached. An option that is not listed is a
flag. The entry `~` allows long options to be abbreviated, as GNU programs and git do.
"""

from __future__ import annotations

_tables: dict[str, dict[str, tuple[str, str]]] = {}


def spellings(table: str) -> dict[str, tuple[str, str]]:
    """Each spelling, with its option's name and the kind of value that it takes."""
    if table not in _tables:
        _tables[table] = {}
        for entry in table.split():
            bare = entry.rstrip("=?")
            names = bare.split("|")
            _tables[table].update(dict.fromkeys(names, (names[-1], entry[len(bare) :])))
    return _tables[table]


class Arguments:
    def __init__(self, args: list[str], table: str = "", *, in_order: bool = False) -> None:
        """With `in_order`, the first operand ends the options, as it does for a wrapper."""
        self.operands: list[str] = []
        self.options: dict[str, list[str]] = {}
        self.separator: int | None = None  # how many operands came before `--`
        self._known = spellings(table)
        self._pending = args[::-1]
        while self._pending:
            word = self._pending.pop()
            if word == "--":
                self.separator = len(self.operands)
                break
            if word == "-" or not word.startswith("-"):
                self.operands.append(word)
                if in_order:
                    break
            elif word[1] == "-" or (word[2:3] != "=" and word.partition("=")[0] in self._known):
                self._long(word)
            else:
                self._bundle(word)
        self.operands += reversed(self._pending)

    def _long(self, word: str) -> None:
        spelling, equals, value = word.partition("=")
        option = self._known.get(spelling)
        if option is None and "~" in self._known:
            matches = {found for name, found in self._known.items() if name.startswith(spelling)}
            option = matches.pop() if len(matches) == 1 else None
        name, takes = option or (spelling, "")
        self._add(name, value if equals else self._value(takes))

    def _bundle(self, word: str) -> None:
        for index, letter in enumerate(word[1:], 2):
            name, takes = self._known.get("-" + letter, ("-" + letter, ""))
            if takes:
                self._add(name, word[index:] or self._value(takes))
                return
            self._add(name, "")

    def _value(self, takes: str) -> str:
        value = ""
        for _ in range(min(takes.count("="), len(self._pending))):
            value = self._pending.pop()
        return value

    def _add(self, name: str, value: str) -> None:
        self.options.setdefault(name, []).append(value)

    def has(self, *names: str) -> bool:
        return any(name in self.options for name in names)

    def all(self, *names: str) -> list[str]:
        return [value for name in names for value in self.options.get(name, ())]

    def get(self, *names: str) -> str:
        values = self.all(*names)
        return values[-1] if values else ""

    @property
    def first(self) -> str:
        return self.operands[0] if self.operands else ""
