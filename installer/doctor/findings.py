"""What doctor reports. The words are in templates/findings.toml."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from ...guards import places

ERROR = "error"  # a guard would not fire
WARNING = "warning"


@dataclass(frozen=True)
class Finding:
    id: str
    severity: str
    file: Path
    line: int
    problem: str
    effect: str
    remedy: str


@cache
def texts() -> dict[str, Any]:
    return tomllib.loads(Path(places.TEMPLATES, "findings.toml").read_text("utf-8"))


def finding(id: str, file: Path, line: int = 1, *, fatal: bool = True, **values: str) -> Finding:
    """Where it is not `fatal` to a guard, an error is only a warning."""
    row = {"remedy": "Run `hookwright doctor --fix`."} | texts()[id]
    problem, effect, remedy = (row[key].format(**values) for key in ("problem", "effect", "remedy"))
    severity = ERROR if fatal and not row.get("warning") else WARNING
    return Finding(id, severity, file, line, problem, effect, remedy)
