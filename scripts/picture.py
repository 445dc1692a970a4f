"""Draws docs/wizard.svg from the wizard's real output: scripts/uv run python scripts/picture.py"""

import sys
import tempfile
from contextlib import suppress
from html import escape
from itertools import groupby
from pathlib import Path

import pexpect
import pyte

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from support import ROOT, Sandbox

COLUMNS, CELL_WIDTH, LINE_HEIGHT, MARGIN = 102, 8.4, 19, 16
COLOURS = {"default": "#d8dee9", "green": "#8fd48a"}


def capture() -> pyte.Screen:
    screen = pyte.Screen(COLUMNS, 24)
    stream = pyte.Stream(screen)
    stream.feed("$ hookwright init\r\n")
    with tempfile.TemporaryDirectory() as root:
        child = Sandbox(Path(root), "shop").terminal("init")
        child.setwinsize(24, COLUMNS)
        for keys in ("", "\r"):
            child.send(keys)
            with suppress(pexpect.TIMEOUT):
                while True:
                    stream.feed(child.read_nonblocking(65536, timeout=3))
        child.close(force=True)
    return screen


def draw(screen: pyte.Screen) -> str:
    rows = [row for row, line in enumerate(screen.display) if line.strip()]
    width, height = COLUMNS * CELL_WIDTH + 2 * MARGIN, len(rows) * LINE_HEIGHT + 2 * MARGIN
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:.0f} {height}" '
        'font-family="Menlo, DejaVu Sans Mono, monospace" font-size="14" xml:space="preserve">',
        '<rect width="100%" height="100%" rx="8" fill="#1d222b"/>',
    ]
    for number, row in enumerate(rows, 1):
        cells = [screen.buffer[row][column] for column in range(len(screen.display[row].rstrip()))]
        spans = ""
        for (colour, bold), run in groupby(cells, lambda cell: (cell.fg, cell.bold)):
            text = escape("".join(cell.data for cell in run)).replace(" ", "\u00a0")
            fill = COLOURS.get(colour, "#ebcb8b")
            spans += f'<tspan fill="{fill}" font-weight="{700 if bold else 400}">{text}</tspan>'
        parts.append(f'<text x="{MARGIN}" y="{MARGIN + number * LINE_HEIGHT - 5}">{spans}</text>')
    return "\n".join([*parts, "</svg>\n"])


if __name__ == "__main__":
    (ROOT / "docs/wizard.svg").write_text(draw(capture()))
