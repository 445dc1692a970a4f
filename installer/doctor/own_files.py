"""Findings about the launcher, the policy and the runtime."""

from collections.abc import Iterator

from ...guards import VERSION
from ...guards.repository import Repository
from .. import installation, runtime
from .facts import Facts, Install
from .findings import ERROR, FIX, WARNING, Finding

_SETUP = "Run `hookwright setup`."
_UNCHECKED = "No call is checked: each one asks instead."
# state: the finding, its severity, the problem, the effect and the remedy
_RUNTIME = {
    "missing": (
        "runtime-missing",
        ERROR,
        "The runtime is not installed for this user.",
        _UNCHECKED,
        _SETUP,
    ),
    "no-interpreter": (
        "interpreter-missing",
        ERROR,
        "The Python that the runtime links to is gone.",
        _UNCHECKED,
        _SETUP,
    ),
    "damaged": (
        "runtime-damaged",
        ERROR,
        "The runtime's files are not those that were installed.",
        "Its verdicts cannot be trusted.",
        FIX,
    ),
    "stale": (
        "runtime-stale",
        WARNING,
        f"The runtime is from another build ({{}}) than this Hookwright ({VERSION}).",
        "The guards lack this build's changes.",
        FIX,
    ),
    "newer": (
        "runtime-newer",
        WARNING,
        f"The runtime ({{}}) is newer than this Hookwright ({VERSION}).",
        "`check` and `doctor` may disagree with it.",
        "Upgrade Hookwright.",
    ),
}


def check_runtime(facts: Facts) -> Iterator[Finding]:
    if facts.installs and facts.runtime.state in _RUNTIME:
        name, severity, problem, effect, remedy = _RUNTIME[facts.runtime.state]
        yield Finding(
            name,
            severity,
            runtime.folder(),
            1,
            problem.format(facts.runtime.version),
            effect,
            remedy,
        )


def check(install: Install) -> Iterator[Finding]:
    yield from _launcher(install)
    scope = install.scope
    if error := install.policy_error:
        problem = getattr(error, "problem", str(error)).rstrip(".")
        remedy = (
            "Correct that line." if scope.policy.exists() and scope.policy.stat().st_size else FIX
        )
        problem = problem[0].upper() + problem[1:] + "." * (problem[-1] != "?")
        yield Finding(
            "policy-broken",
            ERROR,
            scope.policy,
            getattr(error, "line", 1),
            problem,
            _UNCHECKED,
            remedy,
        )
    elif install.policy and not install.policy.guards and not install.policy.patterns:
        yield Finding(
            "no-guards",
            ERROR,
            scope.policy,
            1,
            "The policy names no guard.",
            "Nothing is stopped.",
            f"Run `hookwright init{scope.option}`.",
        )
    if scope.name == "project":
        yield from _left_behind(install)


def _launcher(install: Install) -> Iterator[Finding]:
    path, found, wanted = install.scope.launcher, install.launcher, installation.launcher_text()
    if path is None or found == wanted:
        return
    if found is None:
        yield Finding(
            "launcher-missing",
            ERROR,
            path,
            1,
            "The launcher is missing.",
            "Every call is blocked, unchecked.",
            FIX,
        )
    elif not found.strip():
        yield Finding(
            "launcher-empty",
            ERROR,
            path,
            1,
            "The launcher is empty.",
            "Every call goes through.",
            FIX,
        )
    elif found.replace(b"\r\n", b"\n") == wanted:
        yield Finding(
            "launcher-crlf",
            ERROR,
            path,
            1,
            "The launcher has CRLF line ends.",
            "Every call is blocked, unchecked.",
            FIX,
        )
    else:
        pairs = zip([*found.splitlines(), None], [*wanted.splitlines(), b""], strict=False)
        line = next((number for number, (a, b) in enumerate(pairs, 1) if a != b), 1)
        yield Finding(
            "launcher-altered",
            ERROR,
            path,
            line,
            "The launcher is not the one that this version writes.",
            "It may let calls through, so it was not run.",
            FIX,
        )


def _left_behind(install: Install) -> Iterator[Finding]:
    scope = install.scope
    repository = Repository.holding(str(scope.project))
    if not repository or not installation.is_tracked(scope.settings):
        return
    for name, path in (("launcher-ignored", scope.launcher), ("policy-ignored", scope.policy)):
        if path and repository.ignores(str(path)):
            effect = "In a teammate's clone, every call is stopped unchecked."
            yield Finding(
                name,
                WARNING,
                path,
                1,
                "Git ignores this file, but tracks the settings that need it.",
                effect,
                "Add it with `git add -f`.",
            )
