"""npm, pnpm, yarn and bun, where they run a `package.json` script or a program."""

from __future__ import annotations

import os

from ..paths import upwards
from ..startup import load, parse_json
from .commands import run_inside
from .options import Arguments
from .unknown import is_known

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .calls import Call
    from .disk import Disk
    from .state import State
    from .walker import Walker

_SHARED = "--registry= --loglevel= --cache= --tag= --otp= --reporter= -g|--global "
OPTIONS = {
    "npm": _SHARED + "-C|--prefix= -w|--workspace|--filter= --omit= --include= --location= "
    "--userconfig= --save-prefix= --before= --install-strategy= --package= -c|--call= "
    "--cpu= --os= --libc=",
    "pnpm": _SHARED + "-C|--dir|--prefix= -F|--filter= --package= --store-dir= --allow-build=",
    "yarn": _SHARED + "--cwd|--prefix= -p|--package= --network-timeout= --cache-folder= --mode=",
    "bun": _SHARED + "--cwd|--prefix= -F|--filter= --package= --backend= -e|--eval= --print= "
    "-r|--preload= --env-file=",
}
_RUN = ("run", "run-script", "rum", "urn")
_SHORTHANDS = {
    "t": "test",
    "tst": "test",
    "test": "test",
    "start": "start",
    "stop": "stop",
    "restart": "restart",
}
_INSTALL_SCRIPTS = ("preinstall", "install", "postinstall", "prepare")
# Verbs of the package manager itself, which a script of the same name does not replace.
_OWN_VERBS = frozenset(
    "add remove rm uninstall un update up upgrade link unlink list ls why outdated audit publish "
    "pack init create config store info view version pm global cache patch prune rebuild dedupe "
    "env set import".split()
)


def manifest(disk: Disk, path: str) -> dict[str, Any]:
    text = load("shell.scripts").code_of(disk.written[path]) if path in disk.written else ""
    for candidate in (text, disk.text(path)):
        try:
            if isinstance(value := parse_json(candidate), dict):
                return value
        except ValueError:
            continue
    return {}


def workspace_members(disk: Disk, root: str) -> list[str]:
    """The folders of the packages in the workspace whose top is `root`."""
    patterns = manifest(disk, root + "/package.json").get("workspaces") or []
    if isinstance(patterns, dict):
        patterns = patterns.get("packages") or []
    lines = (line.strip() for line in disk.text(root + "/pnpm-workspace.yaml").splitlines())
    patterns = [*patterns, *(line[1:].strip(" '\"") for line in lines if line.startswith("-"))]
    return member_folders(root, patterns, "package.json")


def member_folders(root: str, patterns: list[Any], manifest_name: str) -> list[str]:
    if not patterns:
        return []
    from glob import glob

    variants = {str(pattern).replace("**", depth) for pattern in patterns for depth in ("*", "*/*")}
    found = {
        path for variant in variants for path in glob(f"{variant}/{manifest_name}", root_dir=root)
    }
    return sorted(
        os.path.normpath(f"{root}/{path}/..") for path in found if "node_modules/" not in path
    )


def follow(walker: Walker, call: Call, state: State) -> None:
    arguments = Arguments(call.args, OPTIONS[call.program], in_order=True)
    if arguments.has("--help", "--version", "-v"):
        return
    verb, *rest = arguments.operands or ["install" if call.program == "yarn" else ""]
    filters = arguments.all("--filter")
    if call.program == "yarn" and verb == "workspace" and len(rest) > 1:
        filters, (verb, *rest) = rest[:1], rest[1:]
    if verb in _RUN or call.program == "npm":
        own = Arguments(rest, OPTIONS[call.program], in_order=call.program != "npm")
        arguments.options.update(own.options)
        filters += own.all("--filter")
    if arguments.has("--prefix"):
        state = state.enter(walker.disk.locate(state.cwd, arguments.get("--prefix") + "/"))

    if verb in ("exec", "x", "dlx"):
        wrappers = load("shell.wrappers")
        wrappers.unwrap(walker, call, wrappers.WRAPPERS["npx"], rest, state)
        return
    if call.program == "bun" and (
        arguments.has("--eval", "--print") or verb.endswith(("js", ".ts")) or verb == "-"
    ):
        load("shell.interpreters").follow(walker, call, state)
        return
    names, args = _scripts_asked_for(call.program, verb, rest)
    every = arguments.has("-r", "--recursive", "--workspaces")
    folders = _folders(walker.disk, state.cwd, filters, every) if names else []
    ran = [folder for folder in folders if _run_scripts(walker, call, folder, names, args, state)]
    call.followed = False
    if not ran and names not in ((), _INSTALL_SCRIPTS) and call.program != "npm":
        run_inside(walker, call, [names[1], *args], state)  # They also run a package's programs.


def _scripts_asked_for(
    program: str, verb: str, rest: list[str]
) -> tuple[tuple[str, ...], list[str]]:
    if verb in ("install", "i", "ci"):
        return (
            () if Arguments(rest).operands or "--ignore-scripts" in rest else _INSTALL_SCRIPTS
        ), []
    if verb in _RUN:
        verb, *rest = Arguments(rest, OPTIONS[program], in_order=program != "npm").operands or [""]
    elif program == "npm":
        verb, rest = _SHORTHANDS.get(verb, ""), Arguments(rest, OPTIONS[program]).operands
    elif verb in _OWN_VERBS or (program == "bun" and verb in ("test", "build")):
        verb = ""
    return (("pre" + verb, verb, "post" + verb) if verb else ()), rest[rest[:1] == ["--"] :]


def _folders(disk: Disk, cwd: str, filters: list[str], every: bool) -> list[str]:
    above = (
        [folder for folder in upwards(cwd) if disk.exists(folder + "/package.json")]
        if is_known(cwd)
        else []
    )
    if not (filters or every):
        return above[:1]
    from .globs import matches

    def wanted(folder: str) -> bool:
        name = str(manifest(disk, folder + "/package.json").get("name", ""))
        names = (
            name,
            name.rpartition("/")[2],
            os.path.basename(folder),
            os.path.relpath(folder, cwd),
        )
        return not filters or any(
            matches(n, f.strip(".^").strip("/")) for f in filters for n in names
        )

    return [member for root in above for member in workspace_members(disk, root) if wanted(member)]


def _run_scripts(
    walker: Walker, call: Call, folder: str, names: tuple[str, ...], args: list[str], state: State
) -> bool:
    path = folder + "/package.json"
    scripts = manifest(walker.disk, path).get("scripts")
    found = (
        {name: scripts[name] for name in names if name in scripts}
        if isinstance(scripts, dict)
        else {}
    )
    for name, script in found.items():
        label, passed = f"{call.program} run {name}", args if name == names[1] else []
        if isinstance(script, str) and not (label in walker.via and names is _INSTALL_SCRIPTS):
            text = script.rstrip() + ' "$@"' * bool(passed)
            load("shell.scripts").run_shell(
                walker,
                call,
                text,
                state.enter(folder),
                [label, *passed],
                on_disk=path not in walker.disk.written,
            )
    return bool(found)
