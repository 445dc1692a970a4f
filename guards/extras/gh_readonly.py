"""gh-readonly: the one place where Hookwright answers `allow`."""

from __future__ import annotations

from ..shell.options import Arguments
from ..shell.syntax import is_plain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..scene import Scene
    from ..shell.calls import Call

_READS = {
    "pr": "view list status diff checks",
    "issue": "view list status",
    "run": "view list",
    "workflow": "view list",
    "release": "view list",
    "repo": "view list",
    "label": "list",
    "search": "repos issues prs commits code",
}
_OPTIONS = "-R|--repo= -q|--jq= -t|--template= -w|--web"
# Any other option of `gh api` sends a body, or picks another host.
_API_OPTIONS = "-X|--method= -q|--jq= -t|--template= --paginate --slurp -i|--include --silent"
_API_NAMES = frozenset(
    ("--method", "--jq", "--template", "--paginate", "--slurp", "--include", "--silent")
)


def approve(scene: Scene) -> str | None:
    """Called only when no guard objects."""
    tree = scene.reading.tree
    if scene.request.tool != "Bash" or not tree or not scene.calls or scene.reading.gaps:
        return None
    if scene.request.input.get("dangerouslyDisableSandbox"):
        return None
    if all(map(_only_reads, scene.calls)) and is_plain(tree):
        return "hookwright gh-readonly: only read-only gh calls."
    return None


def _only_reads(call: Call) -> bool:
    if call.argv[0] != "gh" or call.via or len(call.args) < 2:
        return False
    group, verb = call.args[:2]
    arguments = Arguments(call.args[1:], _API_OPTIONS if group == "api" else _OPTIONS)
    # jq programs can print the environment, and a URL or HOST/OWNER/REPO can be any host's.
    if any("env" in program.lower() for program in arguments.all("--jq", "--template")):
        return False
    if any("://" in word and not word.startswith("https://github.com/") for word in call.args):
        return False
    if any(
        word.count("/") > 1 or "@" in word
        for word in arguments.all("--repo") + arguments.operands * (group == "repo")
    ):
        return False
    if group != "api":
        return verb in _READS.get(group, "").split() and not arguments.has("--web")
    only_gets = all(method.upper() == "GET" for method in arguments.all("--method"))
    return only_gets and arguments.options.keys() <= _API_NAMES and "graphql" not in arguments.first
