"""Word expansion: braces, tildes, quotes, substitutions, field splitting and globs."""

from __future__ import annotations

import os

from .. import limits
from ..sensitive import is_credential_variable
from ..startup import load
from .state import ARGUMENTS
from .unknown import ANY, NAME, SECRET, mark

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .state import State, Value
    from .syntax import Node
    from .walker import Walker

    Piece = tuple[str, str]

# How a piece of a word is treated after expansion.
QUOTED, BARE, EXPANDED, BOUNDARY = "quoted", "bare", "expanded", "boundary"
_SPECIAL = frozenset("\\{~*?[(")
_NUMBERS = frozenset(
    "$ ! ? RANDOM SRANDOM SECONDS LINENO BASHPID PPID UID EUID EPOCHSECONDS".split()
)


def lookup(state: State, name: str) -> Value:
    """None if the variable is unset, as far as anyone here can tell."""
    if name in state.values:
        return state.values[name]
    if name in ("*", "#") or (name.isdigit() and name != "0"):
        arguments = state.values[ARGUMENTS]
        if not isinstance(arguments, tuple) or name == "*":
            return arguments
        if name == "#":
            return str(len(arguments))
        return arguments[int(name) - 1] if int(name) <= len(arguments) else None
    if name in _NUMBERS:
        return mark(NAME, f"${name}")
    value = state.inherited(name)
    if value and is_credential_variable(name, value):
        return mark(SECRET, f"${name}")
    return value


def unset_value(state: State, name: str) -> str:
    """Empty only if the command shows it: the agent's shell may have variables that we lack."""
    if (name.isdigit() and name != "0") or name in state.values:
        return mark(ANY, f"${name}") if state.values.get("-u") else ""
    return mark(SECRET if is_credential_variable(name) else ANY, f"${name}")


def variable(state: State, name: str) -> str:
    value = lookup(state, name)
    if value is None:
        return unset_value(state, name)
    return value if isinstance(value, str) else "".join(value[:1])


def unescape(text: str, escapable: str) -> str:
    if "\\" not in text:
        return text
    parts = text.split("\\\\")
    for char in escapable:
        parts = [part.replace("\\" + char, "" if char == "\n" else char) for part in parts]
    return "\\".join(parts)


def glob_pattern(pieces: list[Piece]) -> str:
    """In the syntax of `fnmatch`, with quoted wildcards disarmed."""
    disarm = {ord(char): f"[{char}]" for char in "*?["}
    return "".join(
        text.translate(disarm) if kind == QUOTED else text.replace("[^", "[!")
        for text, kind in pieces
    )


class Expander:
    """Expands the words of one command. `state` changes with `${X:=…}` and `$((i++))`."""

    def __init__(self, walker: Walker, state: State) -> None:
        self.walker = walker
        self.state = state

    def fields(self, words: list[Node]) -> list[str]:
        fields = []
        for word in words:
            parts = word["Parts"]
            first = parts[0]
            if len(parts) == 1 and first["Type"] == "Lit" and _SPECIAL.isdisjoint(first["Value"]):
                fields.append(first["Value"])
                continue
            braces = any(part["Type"] == "Lit" and "{" in part["Value"] for part in parts)
            for variant in load("shell.braces").expand(parts) if braces else [parts]:
                for field in self._split(self.pieces(variant)):
                    fields += self._glob(field)
        return fields

    def text(self, word: Node | None) -> str:
        """One string, neither split nor globbed, as in an assignment."""
        return "".join(text for text, _ in self.pieces(word.get("Parts", []))) if word else ""

    def pattern(self, word: Node | None) -> str:
        return glob_pattern(self.pieces(word["Parts"])) if word else ""

    def heredoc(self, redirect: Node) -> str:
        parts = redirect.get("Hdoc", {}).get("Parts", [])
        if any(p["Type"] != "Lit" or "\\" in p["Value"] for p in redirect["Word"]["Parts"]):
            text = "".join(part.get("Value", "") for part in parts)
        else:
            text = "".join(text for text, _ in self.pieces(parts, escapable="$`\n"))
        if redirect["Op"] == "<<-":
            return "\n".join(line.lstrip("\t") for line in text.split("\n"))
        return text

    def pieces(self, parts: list[Node], escapable: str = "") -> list[Piece]:
        """`escapable` is set inside quotes: the characters that a backslash escapes there."""
        pieces: list[Piece] = []
        for part in parts:
            kind, value = part["Type"], part.get("Value", "")
            if kind == "Lit" and escapable:
                pieces.append((unescape(value, escapable), QUOTED))
            elif kind == "Lit":
                pieces += self._literal(value, first=part is parts[0], last=part is parts[-1])
            elif kind == "SglQuoted":
                text = load("shell.printing").c_escapes(value) if part.get("Dollar") else value
                pieces.append((text.partition("\0")[0], QUOTED))
            elif kind == "DblQuoted":
                inner = part.get("Parts")
                pieces += self.pieces(inner, '$`"\n') if inner else [("", QUOTED)]
            elif kind == "ParamExp":
                pieces += self._parameter(part, escapable)
            elif kind == "ExtGlob":
                pieces.append((load("shell.globs").extended(part), BARE))
            else:
                pieces.append((self._substitute(part), QUOTED if escapable else EXPANDED))
        size = sum(len(text) for text, _ in pieces)
        self.walker.expanded += size
        limits.enforce(size, limits.TEXT_BYTES, "bytes in a word")
        limits.enforce(self.walker.expanded, limits.EXPANDED_BYTES, "bytes of expansions")
        return pieces

    def _literal(self, text: str, *, first: bool, last: bool) -> list[Piece]:
        pieces: list[Piece] = []
        if text.startswith("(") and not first:
            return [] if "|" not in text else [("*", BARE)]  # zsh: a qualifier, or alternatives
        name, equals, value = text.partition("=")
        if first and equals and name.isidentifier() and value.startswith("~"):
            pieces, text = [(name + equals, BARE)], value
        if first and text.startswith("~") and (last or "/" in text):
            user = text[1:].partition("/")[0]
            pieces.append((self._home(user), QUOTED))
            text = text[1 + len(user) :]
        position = 0
        while (escape := text.find("\\", position)) >= 0:
            pieces += [(text[position:escape], BARE), (text[escape + 1 : escape + 2], QUOTED)]
            position = escape + 2
        return [*pieces, (text[position:], BARE)]

    def _home(self, user: str) -> str:
        name = {"": "HOME", "+": "PWD", "-": "OLDPWD"}.get(user)
        return variable(self.state, name) if name else os.path.expanduser("~" + user)

    def _parameter(self, node: Node, escapable: str) -> list[Piece]:
        name = node.get("Param", {}).get("Value", "")
        if node.keys() <= _PLAIN_PARAMETER and name not in ("@", "*"):
            text = self.walker.last_argument if name == "_" else variable(self.state, name)
            return [(text, QUOTED if escapable else EXPANDED)]
        pieces: list[Piece] = load("shell.parameters").expand(self, node, name, escapable)
        return pieces

    def _substitute(self, part: Node) -> str:
        if part["Type"] == "CmdSubst":
            return self.walker.capture(part.get("Stmts", []), self.state)
        if part["Type"] == "ProcSubst":
            return self.walker.substitute_process(part, self.state)
        self.arithmetic(part)
        return mark(NAME, "$((…))")

    def arithmetic(self, node: Node | None) -> None:
        """Nothing is computed: substitutions inside are read, and what is assigned is a number."""
        if not node:
            return
        if node.get("Type") == "Word":
            self.text(node)
        for key in ("X", "Y", "Init", "Cond", "Post"):
            if isinstance(node.get(key), dict):
                self.arithmetic(node[key])
        operator = node.get("Op", "")
        if operator in ("++", "--") or (operator.endswith("=") and operator not in _COMPARISONS):
            name = node["X"].get("Parts", [{}])[0].get("Value", "")
            self.state = self.state.set({name: mark(NAME, f"${name}")} if name else {})

    def _split(self, pieces: list[Piece]) -> list[list[Piece]]:
        separators = self.state.values.get("IFS")
        separators = separators if isinstance(separators, str) else " \t\n"
        fields: list[list[Piece]] = [[]]
        for text, kind in pieces:
            if kind == BOUNDARY:
                fields.append([])
            elif kind == EXPANDED:
                head, *rest = text.translate(dict.fromkeys(map(ord, separators), "\0")).split("\0")
                fields[-1].append((head, kind))
                fields += [[(chunk, kind)] for chunk in rest]
            else:
                fields[-1].append((text, kind))
        return [field for field in fields if any(text or kind == QUOTED for text, kind in field)]

    def _glob(self, field: list[Piece]) -> list[str]:
        text = "".join(text for text, _ in field)
        bare = "".join(text for text, kind in field if kind != QUOTED)
        if "*" in bare or "?" in bare or ("[" in bare and "]" in bare):
            return load("shell.globs").expand(
                glob_pattern(field), self.state, self.walker.disk
            ) or [text]
        return [text]


_PLAIN_PARAMETER = frozenset(("Type", "Pos", "End", "Dollar", "Rbrace", "Short", "Param"))
_COMPARISONS = ("==", "!=", "<=", ">=")
