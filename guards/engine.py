"""One tool call, from the request to the strictest verdict."""

from __future__ import annotations

from .limits import CannotJudge, OutOfTime
from .protocol import FILE_TOOLS, SHELL_TOOLS
from .scene import Finding, Scene
from .shell import reader
from .startup import Deadline, load

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from .policy import Policy
    from .protocol import Request
    from .shell.calls import Reading

# `doctor --live` asks for this file name, followed by the verdict that it wants and a nonce.
PROBE = "hookwright-probe-"
_GREP_OPTIONS = {
    "glob": "--glob",
    "type": "--type",
    "-A": "-A",
    "-B": "-B",
    "-C": "-C",
    "context": "-C",
}


class Decision:
    def __init__(
        self, findings: list[Finding], policy: Policy | None = None, scene: Scene | None = None
    ) -> None:
        self.findings = sorted(findings, key=lambda finding: finding.verdict != "deny")
        self.verdict = self.findings[0].verdict if findings else "pass"
        self.rule = self.findings[0].rule if findings else ""
        self.policy = policy
        self.scene = scene

    def reason(self, approval_id: str = "") -> str:
        return str(load("reasons").explain(self, approval_id)) if self.findings else ""


def finding_for(error: BaseException) -> Finding:
    if isinstance(error, CannotJudge):
        return Finding(error.rule, f"Cannot judge this call: {error}.".replace("..", "."))
    if isinstance(error, MemoryError):
        return Finding("core.limit", "Cannot judge this call: it needs too much memory.")
    if isinstance(error, OutOfTime | RecursionError):
        return Finding("core.limit", f"Cannot judge this call: {error}.")
    # Not the error's own text, which could quote a secret.
    cause = (
        f"{error.strerror}: {error.filename}"
        if isinstance(error, OSError)
        else type(error).__name__
    )
    return Finding("core.error", f"Cannot judge this call: {cause}.")


def judge(
    request: Request, policy: Policy, project: str, when_slow: Callable[[], None] | None = None
) -> Decision:
    """Never raises: a fault is a finding, and what was found before it still counts."""
    findings: list[Finding] = []
    scene = None
    try:
        with Deadline(when_slow):
            scene = Scene(request, _read(request), policy, project)
            for finding in _findings(scene):
                findings.append(finding)
    except (Exception, OutOfTime) as error:
        findings.append(finding_for(error))
    return Decision([finding for finding in findings if _rate(finding, policy)], policy, scene)


def judge_strictest(request: Request, policies: list[Policy], project: str) -> Decision:
    """What the client makes of several scopes' answers."""
    verdicts = [judge(request, policy, project) for policy in policies]
    best = max(
        reversed(verdicts), key=lambda decision: ("pass", "ask", "deny").index(decision.verdict)
    )
    # Its unknown values can only be shown while it is the latest reading.
    return best if best is verdicts[-1] else judge(request, policies[verdicts.index(best)], project)


def _rate(finding: Finding, policy: Policy) -> bool:
    """Give the finding its verdict; False if it does not count."""
    if finding.rule == "core.probe":
        finding.verdict = "ask" if f"{PROBE}ask" in finding.detail else "deny"
        return True
    on_disk = finding.call is not None and finding.call.on_disk
    if on_disk and (not finding.certain or finding.rule.startswith("install.")):
        return False
    finding.verdict = policy.verdicts.get(finding.rule, "off")
    # A guess is never refused outright, unless not knowing is what the rule is about.
    if finding.verdict == "deny" and not finding.certain and ".unknown-" not in finding.rule:
        finding.verdict = "ask"
    return finding.verdict != "off"


def _read(request: Request) -> Reading:
    if request.tool == "PowerShell":
        raise CannotJudge("PowerShell commands cannot be read", "core.powershell")
    if request.tool in SHELL_TOOLS:
        return reader.read(request.command, request.cwd)
    if request.tool in FILE_TOOLS:
        return reader.read_file_tool(request.path, request.written, request.cwd)
    if request.tool == "Grep":
        return reader.read_arguments(_ripgrep(request), request.cwd)
    return reader.new_reading()


def _ripgrep(request: Request) -> list[str]:
    """The command that the Grep tool amounts to."""
    import os

    argv = ["rg", "--hidden", "-e", request.field("pattern")]
    for name, option in _GREP_OPTIONS.items():
        argv += [f"{option}={value}" for value in str(request.input.get(name) or "").split()]
    argv += ["-i"] * bool(request.input.get("-i"))
    path = os.path.expanduser(request.field("path", "") or ".")
    lists_only = request.field("output_mode", "files_with_matches") != "content"
    # A file that it names is judged by its name, whatever would be printed.
    argv += ["-l"] * (lists_only and os.path.isdir(os.path.join(request.cwd, path)))
    return [*argv, "--", path]


def _findings(scene: Scene) -> Iterator[Finding]:
    yield from map(finding_for, scene.reading.gaps)
    present = {"anything", "mcp" if scene.request.tool.startswith("mcp__") else ""}
    for call in scene.calls:
        present.add(call.program)
        present.update("access:" + access.kind for access in call.files)
        if call.unknown_code:
            present.add("unknown-code")
        if call.program == "touch" and "".join(call.args[:1]).startswith(PROBE):
            yield Finding("core.probe", f"Refused {call.args[0]}, as doctor asked.")

    modules = [
        name for name, judged in scene.policy.modules.items() if not present.isdisjoint(judged)
    ]
    modules += ["checks.patterns"] * (not present.isdisjoint(scene.policy.patterns))
    modules += ["checks.unknown_code"] * ("unknown-code" in present)
    for module in modules:
        try:
            yield from load(module).check(scene)
        except Exception as error:  # One guard's fault must not hide another's refusal.
            yield finding_for(error)
