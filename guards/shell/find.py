"""`find` and `fd`: which paths each action gets, and the commands that they run."""

from __future__ import annotations

import os
import time

from ..paths import names_in, upwards
from .calls import DELETE
from .commands import run_inside
from .globs import matches
from .listing import Listing
from .options import Arguments
from .unknown import is_known, is_open

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .calls import Call
    from .state import State
    from .walker import Walker

    # Takes the real path, the path as printed, and the set that collects what fires.
    Test = Callable[[str, str, set[object]], bool]

_EXECUTES = ("-exec", "-execdir", "-ok", "-okdir")
_PRINTS = ("-print", "-print0", "-printf", "-ls")
_TAKE_A_VALUE = frozenset(
    "-name -iname -path -ipath -wholename -iwholename -regex -iregex -type -xtype -size -mtime "
    "-mmin -atime -amin -ctime -cmin -newer -anewer -cnewer -user -group -uid -gid -perm -links "
    "-inum -samefile -lname -ilname -fstype -used -printf -fprint -fprint0 -fls -regextype "
    "-maxdepth -mindepth -newermt -newerct -newerat".split()
)
_UNITS = {"c": 1, "k": 1 << 10, "M": 1 << 20, "G": 1 << 30}
FD_OPTIONS = (
    "-e|--extension= -t|--type= -d|--max-depth= -E|--exclude= -S|--size= -j|--threads= "
    "-c|--color= --changed-within= --changed-before= --min-depth= -H|--hidden -I|--no-ignore "
    "-u|--unrestricted -g|--glob"
)


def _compares(amount: float, bound: str) -> bool:
    number = int(bound.lstrip("+-"))
    return {"+": amount > number, "-": amount < number}.get(bound[0], amount == number)


def _size(path: str, value: str) -> bool:
    return _compares(
        -(-os.lstat(path).st_size // _UNITS.get(value[-1], 512)), value.rstrip("ckMGb")
    )


def _age(path: str, value: str, unit: int) -> bool:
    return _compares((time.time() - os.lstat(path).st_mtime) // unit, value)


def _type(path: str) -> str:
    if os.path.islink(path):
        return "l"
    return "d" if os.path.isdir(path) else "f"


def _regex(printed: str, value: str) -> bool:
    from .regexes import compile_posix

    return any(compile_posix(value, extended=e).fullmatch(printed) for e in (True, False))


_TESTS: dict[str, Callable[[str, str, str], bool]] = {
    "-name": lambda path, printed, value: matches(os.path.basename(printed), value),
    "-iname": lambda path, printed, value: matches(
        os.path.basename(printed).lower(), value.lower()
    ),
    "-path": lambda path, printed, value: matches(printed, value),
    "-wholename": lambda path, printed, value: matches(printed, value),
    "-ipath": lambda path, printed, value: matches(printed.lower(), value.lower()),
    "-regex": lambda path, printed, value: _regex(printed, value),
    "-iregex": lambda path, printed, value: _regex(printed.lower(), value.lower()),
    "-type": lambda path, printed, value: _type(path) in value,
    "-xtype": lambda path, printed, value: _type(os.path.realpath(path)) in value,
    "-size": lambda path, printed, value: _size(path, value),
    "-mtime": lambda path, printed, value: _age(path, value, 86400),
    "-mmin": lambda path, printed, value: _age(path, value, 60),
    "-empty": lambda path, printed, value: (
        not names_in(path) if os.path.isdir(path) else _size(path, "0")
    ),
    "-false": lambda path, printed, value: False,
}


class Expression:
    """A test that cannot be worked out counts as whichever answer selects the path."""

    def __init__(self, words: list[str]) -> None:
        self.words = words[::-1]
        self.actions: list[list[str]] = []
        self.depths = {"-mindepth": 0, "-maxdepth": 1 << 30}
        self.negated = False
        self.test = self._any()
        if not self.actions:
            selected, prints = self.test, self._action(["-print"])
            self.test = lambda *path: selected(*path) and prints(*path)

    def _accept(self, *words: str) -> bool:
        return bool(self.words) and self.words[-1] in words and bool(self.words.pop())

    def _any(self) -> Test:
        tests = [self._all()]
        while self._accept("-o", "-or", ","):
            tests.append(self._all())
        return lambda *path: any(test(*path) for test in tests)

    def _all(self) -> Test:
        tests = []
        while self.words and self.words[-1] not in ("-o", "-or", ",", ")"):
            if not self._accept("-a", "-and"):
                tests.append(self._one())
        return lambda *path: all(test(*path) for test in tests)

    def _one(self) -> Test:
        if self._accept("!", "-not"):
            self.negated = not self.negated
            inner = self._one()
            self.negated = not self.negated
            return lambda *path: not inner(*path)
        if self._accept("("):
            inner = self._any()
            self._accept(")")
            return inner
        name = self.words.pop() if self.words else "-true"
        if name in _EXECUTES:
            action = [name]
            while (
                self.words
                and not self._accept(";")
                and not (action[-1] == "{}" and self._accept("+"))
            ):
                action.append(self.words.pop())
            return self._action(action)
        value = self.words.pop() if name in _TAKE_A_VALUE and self.words else ""
        if name in (*_PRINTS, "-delete"):
            return self._action([name, value])
        if name == "-prune":
            return lambda path, printed, fired: fired.add("prune") or True  # type: ignore[func-returns-value]
        if name in self.depths and value.isdecimal():
            self.depths[name] = int(value)
        return self._primary(name, value, fallback=not self.negated)

    def _primary(self, name: str, value: str, fallback: bool) -> Test:
        def test(path: str, printed: str, fired: set[object]) -> bool:
            try:
                return (
                    _TESTS[name](path, printed, value)
                    if name in _TESTS and not is_open(value)
                    else fallback
                )
            except (OSError, ValueError, IndexError):
                return fallback

        return test

    def _action(self, action: list[str]) -> Test:
        self.actions.append(action)
        return lambda path, printed, fired: fired.add(id(action)) or True  # type: ignore[func-returns-value]

    def fires(self, action: list[str], path: str, root: str, word: str) -> bool:
        trail = [entry for entry in upwards(path) if len(entry) >= len(root)][::-1]
        fired: set[object] = set()
        for depth, entry in enumerate(trail):
            if "prune" in fired or depth > self.depths["-maxdepth"]:
                return False
            fired.clear()
            if depth >= self.depths["-mindepth"]:
                self.test(entry, (word.rstrip("/") + entry[len(root.rstrip("/")) :]) or "/", fired)
        return id(action) in fired


def _paths(
    call: Call, expression: Expression, action: list[str], word: str, follows: bool
) -> list[str]:
    root = call.disk.locate(call.cwd, word + "/" if follows else word)
    itself = [word] if expression.fires(action, root, root, word) else []
    if not expression.depths["-maxdepth"] or (os.path.lexists(root) and _type(root) != "d"):
        return itself
    listing = Listing(root, lambda path: expression.fires(action, path, root, word))
    # `find . -type d -exec rm …` is refused for `.` itself, and the listing speaks for the rest.
    return [*itself * (word != "."), os.path.join(word, listing.mark)]


def _links(call: Call, word: str) -> list[str]:
    """The symlinks to folders below a starting point."""
    from ..tree import entries_below

    root = call.disk.locate(call.cwd, word + "/")
    links = (
        entry.path for entry in entries_below(root) if entry.is_symlink() and os.path.isdir(entry)
    )
    return [os.path.join(word, os.path.relpath(link, root)) for link in links]


def _actions(call: Call) -> list[tuple[list[str], list[str]]]:
    """Each action of the command, with the paths that it gets."""
    if call.program == "fd":
        return _fd_actions(call)
    words = call.args[::-1]
    options, roots = [], []
    while words and words[-1] in ("-H", "-L", "-P", "-E", "-x", "-s", "-d", "--"):
        options.append(words.pop())
    while words and not words[-1].startswith("-") and words[-1] not in ("(", "!"):
        roots.append(words.pop())
    expression, roots = Expression(words[::-1]), roots or ["."]
    follows = "-H" in options
    if "-L" in options or "-follow" in words:
        follows, roots = True, [*roots, *(link for root in roots for link in _links(call, root))]
    return [
        (
            action,
            [path for root in roots for path in _paths(call, expression, action, root, follows)],
        )
        for action in expression.actions
    ]


def _fd_actions(call: Call) -> list[tuple[list[str], list[str]]]:
    split = next(
        (i for i, word in enumerate(call.args) if word in ("-x", "--exec", "-X", "--exec-batch")),
        None,
    )
    arguments = Arguments(call.args[:split], FD_OPTIONS)
    command = [] if split is None else [word for word in call.args[split + 1 :] if word != ";"]
    action = ["-exec", *command, *["{}"] * ("{}" not in command)] if command else ["-print"]

    def selects(path: str) -> bool:
        name = os.path.basename(path)
        if arguments.has("--glob"):
            return matches(name, arguments.first)
        return _regex(name, f".*({arguments.first}).*") and name.endswith(
            arguments.get("--extension")
        )

    sees_all = arguments.has("--unrestricted", "--hidden") and is_known(arguments.first)
    roots = [
        (word, call.disk.locate(call.cwd, word + "/")) for word in arguments.operands[1:] or ["."]
    ]
    return [
        (
            action,
            [
                os.path.join(word, Listing(root, selects if sees_all else None).mark)
                for word, root in roots
            ],
        )
    ]


def output(call: Call) -> str | None:
    actions = _actions(call)
    plain = all(action[0] in ("-print", "-print0") for action, _ in actions)
    return "".join(path + "\n" for _, paths in actions for path in paths) if plain else None


def follow(walker: Walker, call: Call, state: State) -> None:
    if call.wants_help() or set(call.args).isdisjoint(
        (*_EXECUTES, "-delete", "-x", "-X", "--exec", "--exec-batch")
    ):
        return
    for (name, *argv), paths in _actions(call):
        for path in paths:
            if name == "-delete":
                call.touch(DELETE, path)
            elif name in _EXECUTES:
                run_inside(walker, call, [word.replace("{}", path) for word in argv], state)
