"""gh-merge: merging through an API, an alias or an MCP tool. `gh pr merge` itself is a pattern."""

from __future__ import annotations

from ..scene import Finding
from ..shell.calls import SEND
from ..shell.options import Arguments
from ..shell.unknown import is_open
from ..startup import load

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..protocol import Request
    from ..scene import Scene
    from ..shell.calls import Call

API_OPTIONS = (
    "-X|--method= -f|--raw-field= -F|--field= -H|--header= --input= -q|--jq= -t|--template= "
    "-p|--preview= --cache= --hostname= -R|--repo="
)
_BODIES = (
    "--field",
    "--raw-field",
    "--input",
    "--post-data",
    "--body-data",
    "--post-file",
)
_MUTATIONS = ("mergePullRequest", "enablePullRequestAutoMerge", "enqueuePullRequest", "mergeBranch")
# Words in an MCP tool's name which show that it does something else with a merge.
_OTHER_VERBS = frozenset(
    "get list search read view check is can status create update add comment disable cancel "
    "close approve unapprove diff diffs note notes conflict conflicts delete".split()
)


def check(scene: Scene) -> Iterator[Finding]:
    if scene.request.tool.startswith("mcp__") and _tool_merges(scene.request):
        yield Finding("gh-merge.merge", f"{scene.request.tool} would merge a pull request.")
    for call in scene.calls:
        uses_api = call.program in ("gh", "glab") and "api" in call.args
        if call.program in ("gh", "glab", "git") and _defines_alias(call):
            yield Finding("gh-merge.alias", "This would define an alias that merges.", call)
        elif (uses_api or call.program in ("curl", "wget", "http")) and not call.wants_help():
            yield from _api_call(call)


def _tool_merges(request: Request) -> bool:
    server, _, name = request.tool[5:].rpartition("__")
    spaced = "".join(" " + char if char.isupper() else char for char in name)
    words = spaced.lower().replace("_", " ").replace("-", " ").split()
    about_requests = not {"pull", "pr", "prs", "mr", "request", "pullrequest"}.isdisjoint(words)
    if about_requests and "merge" in (request.input.get("method"), request.input.get("action")):
        return True
    if "merge" not in words and "automerge" not in words and "enqueue" not in words:
        return False
    is_noun = (
        " ".join(words).count("merge") == " ".join(words).count("merge request")
        and "accept" not in words
    )
    on_a_forge = about_requests or any(
        forge in server.lower() for forge in ("github", "gitlab", "gitea")
    )
    return on_a_forge and not is_noun and _OTHER_VERBS.isdisjoint(words)


def _defines_alias(call: Call) -> bool:
    if not (call.args[:1] == ["alias"] or (call.program == "git" and "config" in call.args)):
        return False
    text = " ".join(" ".join([*call.args, _given_text(call)]).split())
    return "pr merge" in text or "mr merge" in text or ("/merge" in text and "PUT" in text)


def _given_text(call: Call) -> str:
    files = (
        access.content or call.disk.text(access.target)
        for access in call.files
        if access.kind == SEND
    )
    return str(load("shell.scripts").code_of(call.stdin + "".join(files)))


def _method(arguments: Arguments, has_body: bool) -> str:
    if named := arguments.get("--method", "--request"):
        return named.upper()
    if arguments.first.isupper():  # HTTPie
        return arguments.first
    if arguments.has("--upload-file"):
        return "PUT"
    return "POST" if has_body and not arguments.has("--get") else "GET"


def _has_merge_mutation(call: Call, body: str) -> bool:
    text = load("shell.scripts").code_of(body) + _given_text(call)
    return "mutation" in text and any(name + end in text for name in _MUTATIONS for end in "( \n")


def _api_call(call: Call) -> Iterator[Finding]:
    from ..shell.transfers import CURL_BODIES, OPTIONS

    table = API_OPTIONS if "api" in call.args else OPTIONS.get(call.program, "")
    arguments = Arguments(call.args, table)
    bodies = arguments.all(*_BODIES, *CURL_BODIES)
    method = _method(arguments, bool(bodies))
    for url in arguments.operands + arguments.all("--url"):
        *path, last = url.partition("?")[0].rstrip("/").split("/")
        is_merge_url = last == "merge" and path[-2:-1] in (["pulls"], ["merge_requests"])
        may_be_one = call.program == "gh" and is_open(last) and (not path or "pulls" in path)
        if (
            (is_merge_url and method in ("PUT", "POST"))
            or (last == "merges" and method == "POST")
            or (last == "graphql" and _has_merge_mutation(call, "".join(bodies)))
        ):
            yield Finding("gh-merge.merge", f"{method} {url} would merge.", call)
        elif (is_merge_url and is_open(method)) or (may_be_one and method == "PUT"):
            yield Finding("gh-merge.merge", f"{method} {url} may be a merge.", call, certain=False)
