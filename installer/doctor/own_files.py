"""Findings about the launcher, the policy and the runtime."""

from collections.abc import Iterator

from ...guards import VERSION
from ...guards.policy_file import PolicyError
from ...guards.repository import Repository
from .. import installation, runtime
from ..scopes import Scope
from .facts import Facts, Install
from .findings import Finding, finding


def check_runtime(facts: Facts) -> Iterator[Finding]:
    state = facts.runtime.state
    if facts.installs and state != "current":
        name = "interpreter-missing" if state == "no-interpreter" else f"runtime-{state}"
        yield finding(name, runtime.folder(), theirs=facts.runtime.version, ours=VERSION)


def check(install: Install) -> Iterator[Finding]:
    yield from _launcher(install)
    scope, error = install.scope, install.policy_error
    if isinstance(error, PolicyError):
        cause = error.problem[0].upper() + error.problem[1:]
        yield finding("policy-broken", scope.policy, error.line, cause=cause)
    elif error:
        yield finding("policy-broken", scope.policy, cause=f"{error}.")
    elif install.policy and not install.policy.guards and not install.policy.patterns:
        yield finding("no-guards", scope.policy, option=scope.option)
    if scope.name == "project":
        yield from _left_behind(scope)


def _launcher(install: Install) -> Iterator[Finding]:
    path, found, wanted = install.scope.launcher, install.launcher, installation.launcher_text()
    if path is None or found == wanted:
        return
    if found is None:
        yield finding("launcher-missing", path)
    elif not found.strip():
        yield finding("launcher-empty", path)
    elif found.replace(b"\r\n", b"\n") == wanted:
        yield finding("launcher-crlf", path)
    else:
        pairs = enumerate(zip(found.split(b"\n"), wanted.split(b"\n"), strict=False), 1)
        yield finding("launcher-altered", path, next((n for n, (a, b) in pairs if a != b), 1))


def _left_behind(scope: Scope) -> Iterator[Finding]:
    repository = Repository.holding(str(scope.project))
    if repository and installation.is_tracked(scope.settings):
        for name, path in (("launcher-ignored", scope.launcher), ("policy-ignored", scope.policy)):
            if path and repository.ignores(str(path)):
                yield finding(name, path)
