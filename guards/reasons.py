"""The words of a refusal: at most four lines, with no secret and no control character."""

from __future__ import annotations

from .credentials import mask
from .shell.unknown import show

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .engine import Decision
    from .scene import Finding

_LONGEST_LINE = 600
_WITHOUT_A_POLICY = "A person can find the cause with `hookwright doctor`."


def printable(text: str, keep: str = "") -> str:
    """Control characters as escapes, so that text stays text in a terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c in keep else ascii(c)[1:-1] for c in text)


def one_line(text: str, longest: int = _LONGEST_LINE) -> str:
    line = printable(mask(show(text[: longest * 8])))
    return line if len(line) <= longest else line[: longest - 1] + "…"


def describe(finding: Finding) -> str:
    scripts = finding.call.via if finding.call and finding.call.on_disk else ()
    inside = f" (In {' → '.join(scripts[:3])}.)" if scripts else ""
    return one_line(finding.detail + inside)


def explain(decision: Decision, approval_id: str) -> str:
    first, *others = decision.findings
    advice = decision.policy.advice.get(first.rule, "") if decision.policy else _WITHOUT_A_POLICY
    lines = [f"hookwright {first.rule}: {describe(first)}", one_line(advice)]
    more = dict.fromkeys(f"{other.rule}: {other.detail}" for other in others)
    more.pop(f"{first.rule}: {first.detail}", None)
    if more:
        lines.append(one_line("Also " + " ".join(more)))
    if approval_id:
        lines.append(
            f"The user can let this exact call through once: hookwright allow {approval_id}"
        )
    return "\n".join(line for line in lines if line)
