"""Whether a secret is still there after the commands that it is piped through.

Sample lines are put through a model of each command. A command without one passes them on.
"""

from __future__ import annotations

import os
import re

from ...sensitive import is_credential_variable
from ...shell.files import SIMPLE, script_and_files
from ...shell.options import Arguments
from ...shell.parameters import HARMLESS_PREFIX
from ...shell.regexes import compile_posix
from ...shell.search import PROGRAMS, Search
from ...shell.unknown import SECRET, is_open, unknowns

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ...shell.calls import Call
    from .flow import Route

# Stands for the secret. It has letters and digits, so that patterns treat it like a real value.
_VALUE = "zq81xv7Kw3mPq9Tz"
_OTHERS = "OTHER_VARIABLES"
_CONSUMERS = frozenset(
    "wc cmp cksum md5 md5sum shasum sha1sum sha256sum sha512sum b2sum file ssh-add ssh-keygen "
    "true false : sleep curl wget gh docker podman kubectl helm wrangler vercel fly flyctl "
    "firebase gcloud aws az vault npm pnpm yarn bun psql mysql sudo chpasswd gpg".split()
)
_SUBSTITUTION = re.compile(
    r"s(?P<d>[^\w\s\\])((?:\\.|(?!(?P=d)).)*)(?P=d)((?:\\.|(?!(?P=d)).)*)(?P=d)(\w*)"
)


def _has_value(lines: list[str]) -> bool:
    """Whether more than a harmless beginning of the value is left."""
    return any(_VALUE[HARMLESS_PREFIX : HARMLESS_PREFIX + 2] in line for line in lines)


def _through(route: Route, lines: list[str], *, exact: bool) -> list[str]:
    """Without `exact`, the lines are made up, so a search is taken to find them."""
    for call in route:
        if call.program in _CONSUMERS or any(
            "stdin" in word and word[0] == "-" for word in call.args
        ):
            return []
        if call.program in PROGRAMS:
            lines = _grep(call, lines, exact)
        elif call.program in _MODELS:
            lines = _MODELS[call.program](call, lines)
    return lines


def shows_value(route: Route) -> bool:
    return _has_value(_through(route, [_VALUE], exact=False))


def shows_file(path: str, route: Route) -> bool:
    name = os.path.basename(path).lower()
    has_names = (
        "env" in name
        or name.startswith((".dev.vars", ".npmrc", ".pypirc"))
        or name == "credentials"
    )
    # No beginning of a file is harmless, so the sample shows its value at once.
    sample = ("API_KEY=" if has_names else "") + _VALUE[HARMLESS_PREFIX:]
    return _has_value(_through(route, [sample], exact=False))


def shows_matches(name: str, lines: list[str], route: Route) -> bool:
    """The first call of the route is a search that found these lines in this file."""
    search, *rest = route
    if Search(search).arguments.has("--only-matching"):
        found = _grep(search, lines, exact=True)
        names = [line.partition("=")[0] + "=" for line in lines if "=" in line]
        lines = [text for text in found if not any(text in name for name in names)]
    prefix = (
        ""
        if Search(search).arguments.has("--no-filename")
        else name + (":1:" if Search(search).arguments.has("-n") else ":")
    )
    return _has_value(_through(tuple(rest), [prefix + line + _VALUE for line in lines], exact=True))


def shown_from_environment(call: Call, route: Route) -> str | None:
    names = Arguments(call.args, "-u=").operands
    if (call.program == "set" and call.args) or "-i" in call.args:
        return None
    state = call.state
    variables = {name: state.inherited(name) or "" for name in os.environ}
    variables |= {name: state.text(name) for name in state.values if name.isidentifier()}
    secret = {
        name: value
        for name, value in variables.items()
        if any(u.kind == SECRET for u in unknowns(value))
        or (value and name not in state.values and is_credential_variable(name, value))
    }
    if names and call.program != "env":
        wanted = [
            n for n in names if n in secret or (n not in variables and is_credential_variable(n))
        ]
        return f"The value of ${wanted[0]}" if wanted and shows_value(route) else None
    lines = [f"{name}={value}{_VALUE}" for name, value in secret.items()]
    if not any(
        step.program in PROGRAMS and not Search(step).arguments.has("--invert-match")
        for step in route
    ):
        lines.append(f"{_OTHERS}={_VALUE}")  # The agent's shell may have credentials that we lack.
    left = [line for line in _through(route, lines, exact=True) if _has_value([line])]
    shown = [name for name in secret if any(line.startswith(name + "=") for line in left)]
    return (
        f"The environment, with {', '.join(shown[:3]) or 'any credentials in it'},"
        if left
        else None
    )


def _grep(call: Call, lines: list[str], exact: bool) -> list[str]:
    search = Search(call)
    if not search.prints_lines:
        return []
    if not search.arguments.has("--only-matching") or not search.is_known:
        return search.select(lines) if exact else lines
    pattern = "".join(search.patterns).replace("[^=]", "").replace("(?==)", "")
    if not exact and (
        pattern.rstrip(")").partition("=")[2] or not all("=" in line for line in lines)
    ):
        return lines  # It reaches past the name.
    if not exact:  # Try the names that the pattern itself mentions, too.
        lines = lines + [
            f"{name}={line.partition('=')[2]}"
            for name in re.findall(r"\w+", pattern)
            for line in lines
        ]
    return [
        match[0] for line in lines for regex in search.regexes() for match in regex.finditer(line)
    ]


def _cut(call: Call, lines: list[str]) -> list[str]:
    arguments = Arguments(call.args, SIMPLE["cut"][1])
    last = arguments.get("--characters", "--bytes").rpartition("-")[2]
    if last.isdecimal():
        return _head_bytes(lines, int(last))
    if arguments.get("--fields") in ("1", "-1", "1,2", "1-2") and not arguments.has("--complement"):
        delimiter, count = arguments.get("--delimiter") or "\t", int(arguments.get("--fields")[-1])
        return [delimiter.join(line.split(delimiter)[:count]) for line in lines]
    return lines


def _head_bytes(lines: list[str], count: int) -> list[str]:
    return [line[:count] if line == _VALUE else line for line in lines]


def _head(call: Call, lines: list[str]) -> list[str]:
    count = Arguments(call.args, SIMPLE["head"][1]).get("--bytes")
    return _head_bytes(lines, int(count)) if count.isdecimal() else lines


def _sed(call: Call, lines: list[str]) -> list[str]:
    arguments, scripts, _ = script_and_files(call)
    script = ";".join(scripts)
    rest = _SUBSTITUTION.sub("", script)
    if is_open(script) or re.sub(r"/[^/]*/d|[;\s]", "", rest):
        return lines  # More than substitutions and deletions.
    printed = []
    for _, pattern, replacement, flags in _SUBSTITUTION.findall(script):
        regex = compile_posix(pattern, extended=arguments.has("--regexp-extended"))

        def fill(match: re.Match[str], replacement: str = replacement) -> str:
            groups = [match[0], *match.groups(""), *[""] * 9]
            return re.sub(r"\\(\d)|&", lambda ref: groups[int(ref[1] or 0)], replacement)

        lines = [regex.sub(fill, line, count="g" not in flags) for line in lines]
        printed += lines if "p" in flags else []
    return printed if arguments.has("--quiet") else lines


def _awk(call: Call, lines: list[str]) -> list[str]:
    arguments, scripts, _ = script_and_files(call)
    program = re.sub(r"length\([^)]*\)|\$\d\s*[!=]=\s*\"\"", "", "".join(scripts))
    printed = re.findall(r"print[f]?\b([^;}]*)", program)
    if (
        not printed
        or not all(text.strip() for text in printed)
        or re.search(r"\$(?!1\b)", program[program.find("{") :])
    ):
        return lines
    if "$1" not in program[program.find("{") :]:
        return []
    separator = (
        arguments.get("--field-separator")
        or "".join(re.findall(r'FS\s*=\s*"(.)"', program)[:1])
        or " "
    )
    return [line.partition(separator)[0] for line in lines]


def _jq(call: Call, lines: list[str]) -> list[str]:
    last_step = "".join(script_and_files(call)[1]).rpartition("|")[2].strip()
    return [] if last_step.startswith(("keys", "length", "has(", "type", "empty")) else lines


def _diff(call: Call, lines: list[str]) -> list[str]:
    return [] if Arguments(call.args).has("-q", "--brief") else lines


_MODELS: dict[str, Callable[[Call, list[str]], list[str]]] = {
    "cut": _cut,
    "head": _head,
    "sed": _sed,
    "awk": _awk,
    "jq": _jq,
    "yq": _jq,
    "diff": _diff,
}
