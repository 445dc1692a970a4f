"""Traces text back to the secrets that went into it."""

from __future__ import annotations

from ...shell.calls import PRINTERS, READ, SEARCH
from ...shell.unknown import SECRET, is_known, unknowns
from ...startup import load
from .files import is_secret

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...scene import Scene
    from ...shell.calls import Call
    from ...shell.unknown import Unknown

    Route = tuple[Call, ...]  # the calls that text passes through, in order

_DUMPS = ("env", "printenv", "export", "set", "declare", "typeset")
# program: the words that make it print a credential
_TOKEN_PRINTERS = {
    "gh": ("auth token", "auth status -t", "auth status --show-token", "config get oauth_token"),
    "glab": ("auth status -t", "auth status --show-token", "config get token"),
    "gcloud": ("print-access-token", "print-identity-token", "secrets versions access"),
    "az": ("account get-access-token", "keyvault secret show"),
    "aws": (
        "ecr get-login-password", "configure export-credentials", "sts get-session-token",
        "configure get aws_secret_access_key", "configure get aws_session_token",
        "secretsmanager get-secret-value", "codeartifact get-authorization-token",
    ),
    "git": ("credential fill",),
    "kubectl": ("config view --raw", "create token"),
    "security": ("find-generic-password -w", "find-internet-password -w"),
    "vault": ("print token", "kv get"),
    "op": ("read",),
    "heroku": ("auth:token",),
    "fly": ("auth token",),
    "flyctl": ("auth token",),
}  # fmt: skip


class Leak:
    def __init__(self, rule: str, what: str, call: Call | None, route: Route) -> None:
        self.rule = rule
        self.what = what
        self.call = call
        self.is_file = rule != "secrets.print"
        self.whole = all(step.program in ("cat", "<", "base64", "gzip", "tee") for step in route)


def leaks(scene: Scene, text: str) -> Iterator[Leak]:
    pending: list[tuple[Unknown, Route, Call | None]] = [(u, (), None) for u in unknowns(text)]
    seen = set()
    while pending:
        unknown, route, printer = step = pending.pop()
        if step in seen:
            continue
        seen.add(step)
        call = unknown.call
        if unknown.kind == SECRET:
            if load("checks.secrets.filters").shows_value(route):
                yield Leak("secrets.print", f"The value of {unknown.label}", printer, route)
        elif call is None:
            pending += [(inner, route, printer) for inner in unknowns(unknown.inputs)]
        else:
            yield from _from_call(scene, call, route)
            prints = call.program in PRINTERS
            pending += [
                (inner, route if prints else (call, *route), call)
                for inner in unknowns(call.incoming())
            ]


def _from_call(scene: Scene, call: Call, route: Route) -> Iterator[Leak]:
    for access in call.files:
        if access.kind == SEARCH or (access.kind == READ and not is_known(access.path)):
            yield from load("checks.secrets.searches").leaks(scene, call, access, route)
        path = is_secret(scene, access) if access.kind == READ else None
        if path and load("checks.secrets.filters").shows_file(path, (call, *route)):
            yield Leak("secrets.read", f"The secret file {path}", call, (call, *route))
    if call.program in _DUMPS:
        if what := load("checks.secrets.filters").shown_from_environment(call, route):
            yield Leak("secrets.print", what, call, route)
    elif call.program in _TOKEN_PRINTERS and not call.wants_help():
        for phrase in _TOKEN_PRINTERS[call.program]:
            rest = iter(call.args)
            if all(word in rest for word in phrase.split()) and load(
                "checks.secrets.filters"
            ).shows_value(route):
                yield Leak(
                    "secrets.print", f"The credential from `{call.program} {phrase}`", call, route
                )
