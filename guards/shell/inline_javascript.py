"""The calls in JavaScript that delete, open a file or run a command, with literal arguments."""

from __future__ import annotations

import os
import re

from .printing import c_escapes
from .unknown import is_known
from .words import variable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .state import State

    Literal = str | list[str] | None

_TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?\*/|(?<=[(,=:])\s*/(?![/*])(?:[^/\\\n]|\\.)+/"""  # comments and regexes
    r"""|('(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+"|`(?:[^`\\]|\\.)*+`|[\w$]+|\S)""",
    re.DOTALL,
)
# function, without `Sync`: the command that does the same, and how many arguments it takes
_EQUIVALENTS = {
    **dict.fromkeys(("rm", "rmdir", "rimraf", "remove", "emptyDir"), (["rm", "-r", "--"], 1)),
    **dict.fromkeys(("readFile", "readTextFile", "createReadStream"), (["cat", "--"], 1)),
    **dict.fromkeys(("writeFile", "appendFile", "writeTextFile", "createWriteStream"), ([">"], 1)),
    **dict.fromkeys(("copyFile", "cp"), (["cp", "--"], 2)),
    "unlink": (["rm", "--"], 1),
    "rename": (["mv", "--"], 2),
    "mkdir": (["mkdir", "--"], 1),
    "chdir": (["cd"], 1),
    "Bun.file": (["cat", "--"], 1),
    "Bun.write": ([">"], 1),
}


def actions(code: str, state: State, args: list[str]) -> Iterator[str | list[str]]:
    """Each is shell text or an argument list."""
    reader = _Reader([token for token in _TOKEN.findall(code) if token], state)
    for index, token in enumerate(reader.tokens):
        following = reader.at(index + 1)
        if following == "=" and reader.at(index + 2) not in ("=", ">"):
            reader.names[token] = reader.expression(index + 2)[0]
        elif token == "$" and following.startswith("`") and (text := reader.string(following)):
            yield text
        elif following == "(":
            yield from reader.call(index)


class _Reader:
    def __init__(self, tokens: list[str], state: State) -> None:
        self.tokens = tokens
        self.state = state
        self.names: dict[str, Literal] = {}

    def at(self, index: int) -> str:
        return self.tokens[index] if 0 <= index < len(self.tokens) else ""

    def call(self, index: int) -> Iterator[str | list[str]]:
        owner = self.at(index - 2) if self.at(index - 1) == "." else ""
        name = ("Bun." if owner == "Bun" else "") + self.at(index).removesuffix("Sync")
        if name == "log" and self.tokens[index + 2 : index + 6] == ["process", ".", "env", ")"]:
            yield ["printenv"]
        values, end = self.items(index + 2)
        first = values[0] if values else None
        if name == "log":
            yield ["echo", *(v for v in values if isinstance(v, str) and not is_known(v))]
        elif name in ("spawn", "execFile", "Bun.spawn") and first:
            rest = values[1] if len(values) > 1 and isinstance(values[1], list) else []
            yield first if isinstance(first, list) else [first, *rest]
        elif (
            name == "exec"
            and isinstance(first, str)
            and (self.at(index) != name or owner in ("", ")", "cp", "child_process"))
        ):
            yield first
        elif name in _EQUIVALENTS and (name != "remove" or owner in ("fs", "fse", "Deno")):
            command, count = _EQUIVALENTS[name]
            paths = [value for value in values[:count] if value and isinstance(value, str)]
            forgiving = command[0] == "rm" and "force" in self.tokens[end : end + 12]
            if len(paths) == count:
                yield [command[0], *["-f"] * forgiving, *command[1:], *paths]

    def items(self, index: int) -> tuple[list[Literal], int]:
        """Arguments or array elements, up to and including the first that is no literal."""
        values: list[Literal] = []
        while self.at(index) not in (")", "]", ""):
            value, index = self.expression(index)
            complete = self.at(index) in (",", ")", "]")
            values.append(value if complete else None)
            if not complete or value is None:
                break
            index += self.at(index) == ","
        return values, index

    def expression(self, index: int) -> tuple[Literal, int]:
        value, index = self.term(index)
        while isinstance(value, str) and self.at(index) == "+":
            right, index = self.term(index + 1)
            value = value + right if isinstance(right, str) else None
        return (None if self.at(index) in (".", "(", "[") else value), index

    def term(self, index: int) -> tuple[Literal, int]:
        token = self.at(index)
        if len(token) > 1 and token[0] in "'\"`":
            return self.string(token), index + 1
        if token == "[":
            values, end = self.items(index + 1)
            strings = [value for value in values if isinstance(value, str)]
            return (strings if len(strings) == len(values) else None), end + 1
        if token == "require" and self.at(index + 4) == ".":
            index += 3
        elif token in self.names and self.at(index + 1) != ".":
            return self.names[token], index + 1
        while self.at(index + 1) == ".":
            index += 2
        name = self.at(index)
        if self.tokens[max(index - 4, 0) : index] == ["process", ".", "env", "."]:
            return variable(self.state, name), index + 1
        if self.at(index + 1) != "(" or name not in ("homedir", "cwd", "join", "resolve"):
            return None, index + 1
        values, end = self.items(index + 2)
        strings = [value for value in values if isinstance(value, str)]
        if name in ("homedir", "cwd"):
            return variable(self.state, "HOME" if name == "homedir" else "PWD"), end + 1
        if not strings or len(strings) < len(values):
            return None, end + 1
        return ("/".join(strings) if name == "join" else os.path.join(*strings)), end + 1

    def string(self, token: str) -> str | None:
        pieces = re.split(r"\$\{([^{}]*)\}", token[1:-1]) if token[0] == "`" else [token[1:-1]]
        text = ""
        for position, piece in enumerate(pieces):
            value: Literal = c_escapes(piece).partition("\0")[0]
            if position % 2:
                inner = _Reader([token for token in _TOKEN.findall(piece) if token], self.state)
                inner.names = self.names
                value = inner.expression(0)[0]
            if not isinstance(value, str):
                return None
            text += value
        return text
