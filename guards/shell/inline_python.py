"""The calls in Python code that delete, open a file or run a command, with literal arguments."""

from __future__ import annotations

import _ast as ast  # The node classes, without the imports of `ast`.
import os
import warnings

from .unknown import is_known
from .words import variable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .state import State

    Literal = str | list[str] | None

# function: the command that does the same, and how many arguments it takes
_EQUIVALENTS = {
    "shutil.rmtree": (["rm", "-r", "--"], 1),
    **dict.fromkeys(("os.remove", "os.unlink", "Path.unlink"), (["rm", "--"], 1)),
    **dict.fromkeys(("os.rmdir", "os.removedirs", "Path.rmdir"), (["rmdir", "--"], 1)),
    **dict.fromkeys(
        ("Path.read_text", "Path.read_bytes", "dotenv.dotenv_values"), (["cat", "--"], 1)
    ),
    **dict.fromkeys(("Path.write_text", "Path.write_bytes"), ([">"], 1)),
    **dict.fromkeys(("shutil.copy", "shutil.copy2", "shutil.copyfile"), (["cp", "--"], 2)),
    **dict.fromkeys(("shutil.move", "os.rename", "os.replace", "Path.rename"), (["mv", "--"], 2)),
    **dict.fromkeys(("os.mkdir", "os.makedirs", "Path.mkdir"), (["mkdir", "--"], 1)),
    "os.chdir": (["cd"], 1),
}
_RUNS = frozenset(
    "os.system os.popen subprocess.run subprocess.call subprocess.check_call subprocess.Popen "
    "subprocess.check_output subprocess.getoutput subprocess.getstatusoutput".split()
)
_OPENS = ("open", "io.open", "codecs.open", "Path.open")
_JOINS = ("pathlib.Path", "pathlib.PurePath", "Path", "os.path.join", "Path.joinpath")
_KEEPS = (
    "str",
    "os.fspath",
    "os.path.abspath",
    "os.path.realpath",
    "Path.resolve",
    "Path.absolute",
)
_DOWNLOADS = ("urlopen", "requests.get", "httpx.get")
_GETENV = ("os.getenv", "os.environ.get")


def actions(code: str, state: State, args: list[str]) -> Iterator[str | list[str]]:
    """Each is shell text or an argument list."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = compile(code, "", "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
    except (SyntaxError, ValueError):
        return  # Python would not run any of it either.
    yield from _Reader(state, args).visit(tree)


class _Reader:
    def __init__(self, state: State, args: list[str]) -> None:
        self.state = state
        self.names: dict[str, Literal] = {}
        self.imports: dict[str, str] = {}
        self.argv = ["-c", *args]

    def visit(self, node: object) -> Iterator[str | list[str]]:
        if isinstance(node, list):
            for item in node:
                yield from self.visit(item)
        if not isinstance(node, ast.AST):
            return
        if isinstance(node, ast.For) and isinstance(node.target, ast.Name):
            yield from self.visit(node.iter)
            items = self.value(node.iter)
            for item in items if isinstance(items, list) and items else [None]:
                self.names[node.target.id] = item
                yield from self.visit(node.body)
            return
        assigned = self.value(node.value) if isinstance(node, ast.Assign) else None
        for field in node._fields:
            yield from self.visit(getattr(node, field, None))
        if isinstance(node, ast.Call):
            yield from self._call(node)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            self.names[node.id] = None
        elif isinstance(node, ast.arg):
            self.names[node.arg] = None
        elif isinstance(node, ast.Assign):
            self.names.update({t.id: assigned for t in node.targets if isinstance(t, ast.Name)})
        elif isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            self.imports.update(
                {alias.asname or alias.name: prefix + alias.name for alias in node.names}
            )

    def _dotted(self, node: ast.AST) -> str:
        if isinstance(node, ast.Attribute):
            return f"{self._dotted(node.value)}.{node.attr}"
        if isinstance(node, ast.Call) and self._dotted(node.func) == "__import__" and node.args:
            return str(self.value(node.args[0]))
        return self.imports.get(node.id, node.id) if isinstance(node, ast.Name) else ""

    def _signature(self, node: ast.Call) -> tuple[str, list[Literal]]:
        """A method of a known path counts as a function `Path.method`, with the path first."""
        values = [self.value(argument) for argument in node.args]
        if isinstance(node.func, ast.Attribute) and isinstance(
            path := self.value(node.func.value), str
        ):
            return f"Path.{node.func.attr}", [path, *values]
        return self._dotted(node.func), values

    def _call(self, node: ast.Call) -> Iterator[str | list[str]]:
        name, values = self._signature(node)
        keywords = {keyword.arg: keyword.value for keyword in node.keywords}
        values = values or [
            self.value(keywords[key]) for key in ("args", "path", "file") if key in keywords
        ]
        if name == "print":
            yield from self._printed(node.args)
        if name == "exec" and node.args and (url := self._download(node.args[0])):
            yield f"curl {url!r} | python"
        if not values or not values[0]:
            return
        first = values[0]
        if name in _RUNS:
            yield first
        elif name in _OPENS and isinstance(first, str):
            mode = self.value(keywords["mode"]) if "mode" in keywords else [*values, "r"][1]
            yield ["cat", "--", first] if set(mode or "r").isdisjoint("wax+") else [">", first]
        elif name in _EQUIVALENTS:
            command, count = _EQUIVALENTS[name]
            paths = [value for value in values[:count] if isinstance(value, str)]
            forgiving = not keywords.keys().isdisjoint(("ignore_errors", "missing_ok"))
            if len(paths) == count:
                yield [command[0], *["-f"] * forgiving, *command[1:], *paths]

    def _download(self, node: ast.expr) -> Literal:
        """The address in a chain such as `urlopen(address).read()`."""
        while isinstance(node, ast.Call | ast.Attribute):
            if isinstance(node, ast.Call) and self._dotted(node.func).endswith(_DOWNLOADS):
                return (self.value(node.args[0]) if node.args else None) or "an address"
            node = node.func if isinstance(node, ast.Call) else node.value
        return None

    def _printed(self, nodes: list[ast.expr]) -> Iterator[list[str]]:
        for node in nodes:
            if isinstance(node, ast.Call) and self._dotted(node.func) == "dict" and node.args:
                node = node.args[0]
            if self._dotted(node) == "os.environ":
                yield ["printenv"]
            elif isinstance(text := self.value(node), str) and not is_known(text):
                yield ["echo", text]

    def value(self, node: ast.AST | None) -> Literal:
        if isinstance(node, ast.Constant):
            return node.value.partition("\0")[0] if isinstance(node.value, str) else None
        if isinstance(node, ast.Name):
            return self.names.get(node.id)
        if isinstance(node, ast.FormattedValue):
            return self.value(node.value)
        if isinstance(node, ast.List | ast.Tuple):
            return self._strings(node.elts)
        if isinstance(node, ast.JoinedStr):
            return None if (parts := self._strings(node.values)) is None else "".join(parts)
        if isinstance(node, ast.BinOp) and (parts := self._strings([node.left, node.right])):
            joins = {ast.Add: "".join(parts), ast.Div: os.path.join(*parts)}
            return joins.get(type(node.op))
        if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Constant):
            container, key = self._dotted(node.value), node.slice.value
            if container == "sys.argv" and isinstance(key, int) and key < len(self.argv):
                return self.argv[key]
            return variable(self.state, str(key)) if container == "os.environ" else None
        return self._result(node) if isinstance(node, ast.Call) else None

    def _strings(self, nodes: list[ast.expr]) -> list[str] | None:
        strings = [value for node in nodes if isinstance(value := self.value(node), str)]
        return strings if len(strings) == len(nodes) else None

    def _result(self, node: ast.Call) -> Literal:
        name, values = self._signature(node)
        strings = [value for value in values if isinstance(value, str)]
        if name.endswith("Path.home"):
            return variable(self.state, "HOME")
        if name.endswith(("Path.cwd", "os.getcwd")):
            return self.state.cwd
        if not strings or len(strings) < len(values):
            return None
        first = strings[0]
        if name.endswith(".expanduser"):
            return variable(self.state, "HOME") + first[1:] if first.startswith("~") else first
        if name in ("Path.split", "shlex.split"):
            return first.split()
        if name in _GETENV:
            return variable(self.state, first)
        if name in _JOINS:
            return os.path.join(*strings)
        return first if name in _KEEPS else None
