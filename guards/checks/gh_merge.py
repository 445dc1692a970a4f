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
        if call.program in ("gh", "glab", "git") and _defines_alias(call):
            yield Finding(
                "gh-merge.alias", "This would define an alias that merges pull requests.", call
            )
        elif call.program in ("curl", "wget", "http") or (
            call.program in ("gh", "glab") and "api" in call.args
        ):
            yield from _api_call(call)


def _tool_merges(request: Request) -> bool:
    server, _, name = request.tool[5:].rpartition("__")
    spaced = "".join(" " + c if c.isupper() else c if c.isalnum() else " " for c in name)
    words = spaced.lower().split()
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


def _api_call(call: Call) -> Iterator[Finding]:
    from ..shell.transfers import CURL_BODIES, OPTIONS

    arguments = Arguments(
        call.args, API_OPTIONS if "api" in call.args else OPTIONS.get(call.program, "")
    )
    if call.wants_help():
        return
    bodies = arguments.all(*_BODIES, *CURL_BODIES)
    method = arguments.get("--method", "--request").upper() or (
        arguments.first if arguments.first.isupper() else ""
    )
    method = method or (
        "PUT"
        if arguments.has("--upload-file")
        else "POST"
        if bodies and not arguments.has("--get")
        else "GET"
    )
    for url in arguments.operands + arguments.all("--url"):
        parts = url.partition("?")[0].rstrip("/").split("/")
        merges_request = parts[-1] == "merge" and parts[-3:-2] in (["pulls"], ["merge_requests"])
        if parts[-1] == "graphql":
            text = (
                "".join(bodies) + load("shell.scripts").code_of("".join(bodies)) + _given_text(call)
            )
            merges = "mutation" in text and any(
                name + end in text for name in _MUTATIONS for end in "( \n"
            )
        else:
            merges = (merges_request and method in ("PUT", "POST")) or (
                parts[-1] == "merges" and method == "POST"
            )
        if merges:
            yield Finding("gh-merge.merge", f"{method} {url} would merge.", call)
        elif (merges_request and is_open(method)) or (
            method == "PUT"
            and is_open(parts[-1])
            and call.program == "gh"
            and (len(parts) == 1 or "pulls" in parts)
        ):
            yield Finding("gh-merge.merge", f"{method} {url} may be a merge.", call, certain=False)
