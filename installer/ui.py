"""Terminal output. Text is never markup here, and control characters are escaped."""

import json
import os
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from rich.console import Console
from rich.progress import Progress
from rich.table import Table
from rich.text import Text

from ..guards.reasons import printable
from .errors import USAGE, Problem

out = Console(soft_wrap=True, highlight=False, markup=False, emoji=False)
err = Console(soft_wrap=True, highlight=False, markup=False, emoji=False, stderr=True)
VERDICT_STYLES = {"deny": "red", "ask": "yellow", "pass": "green", "off": "dim"}

Part = str | tuple[str, str]  # text, or text and its style


def styled(*parts: Part) -> Text:
    pairs = ((part, "") if isinstance(part, str) else part for part in parts)
    return Text.assemble(*((printable(text, keep="\t"), style) for text, style in pairs))


def say(*parts: Part) -> None:
    out.print(styled(*parts))


def say_lines(lines: Iterable[Sequence[Part]]) -> None:
    """Like `say` for each, at a fraction of the cost for thousands of lines."""
    texts = [styled(*parts) for parts in lines]
    if out.is_terminal:
        out.print(Text("\n").join(texts))
    else:
        out.file.write("".join(text.plain + "\n" for text in texts))


def complain(message: str, hint: str = "") -> None:
    err.print(styled(("hookwright: ", "bold red"), message))
    if hint:
        err.print(styled(hint))


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def table(headings: Sequence[str], rows: Iterable[Sequence[Part]]) -> None:
    grid = Table(box=None, pad_edge=False, header_style="bold")
    for heading in headings:
        grid.add_column(heading, overflow="fold")
    for row in rows:
        grid.add_row(*map(styled, row))
    out.print(grid, soft_wrap=False)


def progress() -> Progress:
    return Progress(console=err, transient=True, disable=not err.is_terminal)


def short(path: Path | str, project: Path) -> str:
    """Relative to the project, or else to the home folder."""
    for base, prefix in ((project, ""), (Path.home(), "~/")):
        if Path(path).is_relative_to(base) and Path(path) != base:
            return prefix + os.path.relpath(path, base)
    return str(path)


def has_terminal() -> bool:
    return os.isatty(0) and sys.stdout.isatty()


def require_terminal(
    hint: str = "Run it in a terminal, or add --yes to go ahead without questions.",
) -> None:
    if not has_terminal():
        raise Problem("This command asks questions, and there is no terminal.", hint, USAGE)


def confirm(question: str, *, default: bool) -> bool:
    import questionary

    return bool(questionary.confirm(question, default=default, auto_enter=False).unsafe_ask())
