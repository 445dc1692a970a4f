"""format: after an edit, the project's own formatter runs on that file."""

from __future__ import annotations

import os
import shutil
import subprocess
from typing import NamedTuple

from ..paths import names_in, read_text, upwards, within
from ..policy import Policy
from ..protocol import Request
from ..shell.globs import matches


class Formatter(NamedTuple):
    endings: str
    configured_by: dict[str, str]  # a file name pattern, and text that the file must hold
    command: tuple[str, ...]
    filters: bool = False  # from standard input to standard output, instead of in place


_FORMATTERS = (
    Formatter(
        ".py .pyi .ipynb",
        {"ruff.toml": "", ".ruff.toml": "", "pyproject.toml": "[tool.ruff"},
        ("ruff", "format", "--force-exclude", "--no-cache"),
    ),
    Formatter(
        ".js .jsx .mjs .cjs .ts .tsx .mts .cts .json .css .scss .less .html .vue .md .yaml .yml",
        {".prettierrc*": "", "prettier.config.*": "", "package.json": '"prettier"'},
        ("prettier", "--write", "--ignore-unknown"),
    ),
    Formatter(".go", {"go.mod": ""}, ("gofmt", "-w")),
    # Given a path, rustfmt would also rewrite every module that the file declares.
    Formatter(
        ".rs",
        {"Cargo.toml": "", "rustfmt.toml": "", ".rustfmt.toml": ""},
        ("rustfmt",),
        filters=True,
    ),
)
_LOCAL_FOLDERS = (".venv/bin", "venv/bin", "node_modules/.bin")


def run(request: Request, project: str, policy: Policy) -> None:
    path = os.path.realpath(os.path.join(request.cwd, request.path))
    folders = [folder for folder in upwards(os.path.dirname(path)) if within(folder, project)]
    for formatter in _FORMATTERS:
        if path.endswith(tuple(formatter.endings.split())) and os.path.isfile(path):
            root = next((folder for folder in folders if _is_configured(formatter, folder)), None)
            local = [f"{folder}/{below}" for folder in folders for below in _LOCAL_FOLDERS]
            program = shutil.which(
                formatter.command[0], path=os.pathsep.join([*local, *os.get_exec_path()])
            )
            if root and program:
                _format(formatter, [program, *formatter.command[1:]], path, root, folders)


def _is_configured(formatter: Formatter, folder: str) -> bool:
    return any(
        matches(name, pattern) and text in read_text(f"{folder}/{name}")
        for name in names_in(folder)
        for pattern, text in formatter.configured_by.items()
    )


def _format(
    formatter: Formatter, argv: list[str], path: str, root: str, folders: list[str]
) -> None:
    if not formatter.filters:
        subprocess.run([*argv, path], cwd=root, capture_output=True, timeout=25, check=True)
        return
    manifests = "".join(read_text(folder + "/Cargo.toml") for folder in folders)
    edition = next(
        (e for e in ("2024", "2021", "2018") if f'edition="{e}"' in manifests.replace(" ", "")),
        "2015",
    )
    with open(path, "rb") as file:
        source = file.read()
    env = os.environ | {"RUSTUP_AUTO_INSTALL": "0"}
    done = subprocess.run(
        [*argv, "--edition", edition],
        input=source,
        cwd=folders[0],
        env=env,
        capture_output=True,
        timeout=25,
        check=True,
    )
    if done.stdout and done.stdout != source:
        draft = path + ".hookwright-tmp"
        try:
            with open(draft, "wb") as file:
                file.write(done.stdout)
            shutil.copymode(path, draft)
            os.replace(draft, path)
        finally:
            if os.path.exists(draft):
                os.unlink(draft)
