"""git and gh aliases, and the git verbs that run other commands."""

from __future__ import annotations

import os

from .. import places
from ..paths import checkout_of
from ..startup import load
from .commands import run_inside
from .options import Arguments
from .unknown import is_known

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .calls import Call
    from .gitline import GitLine
    from .state import State
    from .walker import Walker

# An alias cannot replace a built-in verb, so these need no look-up.
_GIT_VERBS = frozenset(
    "add am apply archive bisect blame branch cat-file check-ignore checkout cherry cherry-pick "
    "clean clone commit config describe diff diff-tree fetch for-each-ref gc grep help init log "
    "ls-files ls-remote ls-tree merge merge-base mv pull push rebase reflog remote reset restore "
    "rev-list rev-parse revert rm shortlog show show-ref stash status submodule switch "
    "symbolic-ref tag update-ref version worktree".split()
)
_GH_VERBS = frozenset(
    "alias api auth browse cache config extension gist issue label pr project release repo run "
    "search secret status variable workflow".split()
)


def follow(walker: Walker, call: Call, state: State) -> None:
    if call.program == "gh":
        _follow_gh(walker, call, state)
        return
    line: GitLine = load("shell.gitline").GitLine(call)
    if line.verb in _GIT_VERBS:
        _follow_scripts(walker, call, line, state)
    elif line.verb and is_known(line.verb) and (alias := _git_alias(walker, line)):
        if alias.startswith("!"):
            top = state.enter(checkout_of(line.folder) or line.folder)
            _run_shell(
                walker,
                call,
                alias[1:] + ' "$@"' * bool(line.args),
                top,
                [f"git {line.verb}", *line.args],
            )
        else:
            before = call.argv[: -len(line.args) - 1]
            run_inside(walker, call, [*before, *_words(alias), *line.args], state)


def _run_shell(walker: Walker, call: Call, text: str, state: State, argv: list[str]) -> None:
    load("shell.scripts").run_shell(walker, call, text, state, argv)


def _words(alias: str) -> list[str]:
    import shlex

    return shlex.split(alias)


def _follow_scripts(walker: Walker, call: Call, line: GitLine, state: State) -> None:
    scripts = []
    if line.verb == "rebase":
        scripts = Arguments(line.args, "-x|--exec=").all("--exec")
    elif line.verb == "submodule" and "foreach" in line.args:
        rest = line.args[line.args.index("foreach") + 1 :]
        scripts = [" ".join(Arguments(rest, in_order=True).operands)]
    elif line.verb == "bisect" and line.args[:1] == ["run"]:
        run_inside(walker, call, line.args[1:], state.enter(line.folder))
    for script in scripts:
        _run_shell(walker, call, script, state.enter(line.folder), ["git"])
    call.followed = False


def _git_alias(walker: Walker, line: GitLine) -> str:
    key = "alias." + line.verb.lower()
    if key in line.settings:
        return line.settings[key]
    for earlier in reversed(walker.reading.calls):
        if earlier.program == "git" and "config" in earlier.args and key in earlier.args[:-1]:
            return earlier.args[earlier.args.index(key) + 1]
    folder = line.folder if os.path.isdir(line.folder) else "/"
    return str(load("repository").Repository(folder).text("config", "--get", key))


def _follow_gh(walker: Walker, call: Call, state: State) -> None:
    if not call.args or call.args[0] in _GH_VERBS or call.args[0].startswith("-"):
        return
    name, *args = call.args
    alias = _gh_aliases(walker).get(name)
    if alias and alias.startswith("!"):
        _run_shell(walker, call, alias[1:], state, [f"gh {name}", *args])
    elif alias:
        unused = [arg for number, arg in enumerate(args, 1) if f"${number}" not in alias]
        words = _words(alias)
        for number, arg in enumerate(args, 1):
            words = [word.replace(f"${number}", arg) for word in words]
        run_inside(walker, call, ["gh", *words, *unused], state)


def _gh_aliases(walker: Walker) -> dict[str, str]:
    """The `aliases:` mapping of gh's config.yml, in the forms that gh writes."""
    base = os.environ.get("XDG_CONFIG_HOME") or places.home() + "/.config"
    text = walker.disk.text((os.environ.get("GH_CONFIG_DIR") or base + "/gh") + "/config.yml")
    aliases: dict[str, str] = {}
    name, margin = "", 0
    for line in ("\n" + text).partition("\naliases:")[2].splitlines()[1:]:
        indent = len(line) - len(line.lstrip())
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        if not indent:
            break
        if name and indent > margin:
            aliases[name] += "\n" + line.strip()
        else:
            name, _, value = line.strip().partition(":")
            aliases[name], margin = value.strip().lstrip("|>-"), indent
    return {name: _unquote(value.strip()) for name, value in aliases.items()}


def _unquote(value: str) -> str:
    if value.startswith("'"):
        return value[1:-1].replace("''", "'")
    return value[1:-1].replace('\\"', '"') if value.startswith('"') else value
