"""The policy in force: the user's file joined with the rule tables, cached between calls."""

from __future__ import annotations

from . import VERSION, places
from .limits import CannotJudge
from .paths import read_bytes
from .records import store
from .startup import digest, freeze, load, thaw

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

DEFAULTS = b"version = 1\n"
_MOST_BYTES = 1 << 20


class Policy:
    """Holds plain data only, so that it can be cached. `policy_file.compile` makes that data."""

    def __init__(self, data: dict[str, Any]) -> None:
        self.guards: list[str] = data["guards"]
        self.verdicts: dict[str, str] = data["verdicts"]  # of the rules that are switched on
        self.advice: dict[str, str] = data["advice"]
        self.modules: dict[str, set[str]] = data[
            "modules"
        ]  # with the programs and accesses they judge
        self.patterns: dict[str, list[dict[str, Any]]] = data["patterns"]  # by program
        self.options: dict[str, list[str]] = data["options"]
        self.examples: list[dict[str, Any]] = data["examples"]
        self.hooks: dict[str, list[str]] = data["hooks"]  # the ready-made ones, by event

    @classmethod
    def parse(cls, source: bytes, name: str = "the policy") -> Policy:
        return cls(load("policy_file").compile(source, name))

    @classmethod
    def cached(cls, path: str | None) -> Policy:
        source = read_source(path)
        name = "cache/" + digest(str(path).encode("utf-8", "replace"))
        key = f"{VERSION} {places.PACKAGE}\n".encode("utf-8", "replace") + source
        data = thaw(store.read(name), key)
        if data is None:
            data = load("policy_file").compile(source, path)
            store.replace(name, freeze(data, key))
        return cls(data)


def read_source(path: str | None) -> bytes:
    try:
        source = DEFAULTS if path is None else read_bytes(path, _MOST_BYTES)
    except OSError as error:
        raise CannotJudge(f"{path} cannot be read ({error.strerror})", "core.policy") from None
    if source is None:
        raise CannotJudge(f"{path} is missing", "core.policy")
    return source
