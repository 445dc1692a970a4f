"""What doctor reports."""

from dataclasses import dataclass
from pathlib import Path

ERROR = "error"  # a guard would not fire
WARNING = "warning"
FIX = "Run `hookwright doctor --fix`."


@dataclass(frozen=True)
class Finding:
    id: str
    severity: str
    file: Path
    line: int
    problem: str
    effect: str
    remedy: str
