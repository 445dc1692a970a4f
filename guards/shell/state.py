"""What a shell knows at one point on one path through a command."""

from __future__ import annotations

import os

from .unknown import ANY, mark

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    Value = str | tuple[str, ...] | None  # text, an array, or unset
    Flow = tuple[list["State"], list["State"]]  # after success, and after failure

CWD = "."
ARGUMENTS = "@"
NO_ENVIRONMENT = "-environment"
MOST_PATHS = 8
# The hook has these, but the agent's shell has none or others.
_HOOK_ONLY = ("CLAUDE_PROJECT_DIR", "OLDPWD", "_")


class State:
    """Immutable. Besides variables, `values` holds the folder, `f()`, `export X` and `-e`."""

    __slots__ = ("doubt", "values")

    def __init__(self, values: dict[str, Value], doubt: int = 0) -> None:
        self.values = values
        self.doubt = doubt  # how many unlikely turns lead here, such as a `cd` that fails

    @classmethod
    def start(cls, cwd: str) -> State:
        return cls({CWD: cwd, "PWD": cwd, ARGUMENTS: (), "IFS": " \t\n"})

    @property
    def cwd(self) -> str:
        return self.text(CWD)

    def text(self, name: str) -> str:
        """A value that the command itself set; empty otherwise."""
        value = self.values.get(name)
        return value if isinstance(value, str) else ""

    def array(self, name: str) -> tuple[str, ...]:
        value = self.values.get(name) or ()
        return (value,) if isinstance(value, str) else value

    def inherited(self, name: str) -> str | None:
        hidden = NO_ENVIRONMENT in self.values or name in _HOOK_ONLY
        return None if hidden else os.environ.get(name)

    def is_exported(self, name: str) -> bool:
        return f"export {name}" in self.values or name in os.environ

    def set(self, changes: Mapping[str, Value], *, export: bool = False) -> State:
        if not changes:
            return self
        values = {**self.values, **changes}
        if export or self.values.get("-a"):
            values.update({f"export {name}": "on" for name in changes if name.isidentifier()})
        return State(values, self.doubt)

    def restore(self, earlier: State, names: Iterable[str]) -> State:
        values = dict(self.values)
        for name in names:
            if name in earlier.values:
                values[name] = earlier.values[name]
            else:
                values.pop(name, None)
        return State(values, self.doubt)

    def enter(self, folder: str) -> State:
        return self.set({CWD: folder, "PWD": folder, "OLDPWD": self.cwd})

    def doubted(self) -> State:
        return State(self.values, self.doubt + 1)

    def for_child(self, name: str, arguments: list[str]) -> State:
        """What a new shell process starts with."""
        kept = {
            key: value
            for key, value in self.values.items()
            if self.is_exported(key) or key.startswith("export ") or key == NO_ENVIRONMENT
        }
        own: dict[str, Value] = {"0": name, "BASH_SOURCE": name, ARGUMENTS: tuple(arguments)}
        return State({**kept, **State.start(self.cwd).values, **own}, self.doubt)


def either(state: State) -> Flow:
    return [state], [state]


def succeeds(state: State) -> Flow:
    """The failure is kept as unlikely, so that `true || rm …` is still read."""
    return [state], [state.doubted()]


def likeliest(states: list[State]) -> list[State]:
    """The distinct states with the least doubt, blurred into one if there are too many."""
    if len(states) < 2:
        return states
    least = min(state.doubt for state in states)
    kept: list[State] = []
    for state in states:
        if state.doubt == least and not any(state.values == other.values for other in kept):
            kept.append(state)
            if len(kept) > MOST_PATHS:
                return [blur([state for state in states if state.doubt == least])]
    return kept


def blur(states: list[State]) -> State:
    """One state in which whatever differs between these is unknown."""
    values: dict[str, Value] = {}
    for state in states:
        values.update(state.values)
    first = states[0].values
    differing: set[str] = set()
    for state in states[1:]:
        differing.update(name for name, _ in state.values.items() ^ first.items())
    for name in differing:
        if name.isidentifier() or name in (CWD, ARGUMENTS):
            inputs = "".join(sorted({item for state in states for item in state.array(name)}))
            values[name] = mark(ANY, "$PWD" if name == CWD else f"${name}", inputs[:4096])
    return State(values, states[0].doubt)
