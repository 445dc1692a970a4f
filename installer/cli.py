"""The commands and their options. Each imports its module when it runs, so `--help` is quick."""

import os
import sys
from enum import StrEnum
from importlib import import_module
from pathlib import Path
from typing import Annotated, NoReturn

import typer

from ..guards import VERSION
from ..guards.limits import CannotJudge
from .errors import Problem

app = typer.Typer(
    help="Installs safety guards into Claude Code and proves that they fire.",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


class ScopeName(StrEnum):
    project = "project"
    local = "local"
    user = "user"


class Verdict(StrEnum):
    ask = "ask"
    deny = "deny"


def _guard_names(incomplete: str) -> list[str]:
    from ..guards.catalogue import choices

    return [name for name in choices() if name.startswith(incomplete)]


Project = Annotated[
    Path | None,
    typer.Option(
        help="The project folder. Default: the one that holds the current folder.",
        exists=True,
        file_okay=False,
        metavar="DIR",
    ),
]
Scope = Annotated[
    ScopeName | None,
    typer.Option(
        help="project: committed, for the team. local: this clone. user: all your projects."
    ),
]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Ask no questions.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Show the changes and write nothing.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def _run(module: str, /, **options: object) -> NoReturn:
    from . import runtime, ui

    try:
        runtime.use_own_programs()
        code = import_module(f"{__package__}.commands.{module}").run(**options)
        sys.stdout.flush()
    except Problem as problem:
        ui.complain(str(problem), problem.hint)
        code = problem.code
    except CannotJudge as error:
        ui.complain(str(error))
        code = 1
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        code = 1
    except OSError as error:
        ui.complain(f"{error.filename or 'A file'}: {error.strerror}")
        code = 1
    except (KeyboardInterrupt, EOFError):
        ui.complain("Cancelled.")
        code = 130
    raise typer.Exit(code)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"hookwright {VERSION}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


@app.command()
def init(
    guard: Annotated[
        list[str] | None,
        typer.Option(
            help="Add this guard, pack or hook. Repeatable.",
            metavar="NAME",
            autocompletion=_guard_names,
        ),
    ] = None,
    deny_rules: Annotated[
        bool | None,
        typer.Option(
            help="Add permissions.deny rules for the routes that fire no hook.", show_default=False
        ),
    ] = None,
    scope: Scope = None,
    yes: Yes = False,
    dry_run: DryRun = False,
    project: Project = None,
) -> None:
    """Choose guards, see the diff, and install them."""
    _run(
        "init",
        named=guard or [],
        deny_rules=deny_rules,
        scope=scope,
        yes=yes,
        dry_run=dry_run,
        project=project,
    )


@app.command()
def doctor(
    live: Annotated[
        bool, typer.Option("--live", help="Also prove it with your own Claude Code, offline.")
    ] = False,
    fix: Annotated[
        bool, typer.Option("--fix", help="Repair what can be, after showing a diff.")
    ] = False,
    scope: Scope = None,
    yes: Yes = False,
    dry_run: DryRun = False,
    as_json: Json = False,
    project: Project = None,
) -> None:
    """Check that the guards fire. Exit 1 if one would not."""
    _run(
        "doctor",
        live=live,
        fix=fix,
        scope=scope,
        yes=yes,
        dry_run=dry_run,
        as_json=as_json,
        project=project,
    )


@app.command()
def setup(
    downgrade: Annotated[
        bool, typer.Option("--downgrade", help="Replace a newer runtime too.")
    ] = False,
    scope: Scope = None,
    project: Project = None,
) -> None:
    """Set up this machine, changing no committed file."""
    _run("setup", downgrade=downgrade, scope=scope, project=project)


@app.command()
def uninstall(
    guards: Annotated[
        list[str] | None,
        typer.Argument(
            help="Default: everything.", metavar="[GUARD]...", autocompletion=_guard_names
        ),
    ] = None,
    purge: Annotated[
        bool,
        typer.Option("--purge", help="Also remove the runtime, which all your projects share."),
    ] = False,
    scope: Scope = None,
    yes: Yes = False,
    dry_run: DryRun = False,
    project: Project = None,
) -> None:
    """Remove some guards, or everything that init added."""
    _run(
        "uninstall",
        named=guards or [],
        purge=purge,
        scope=scope,
        yes=yes,
        dry_run=dry_run,
        project=project,
    )


@app.command()
def check(
    command: Annotated[
        str, typer.Argument(help="A shell command in quotes, or - to read it.", metavar="COMMAND")
    ],
    scope: Scope = None,
    as_json: Json = False,
    project: Project = None,
) -> None:
    """Show the verdict on a command, without running it."""
    _run("check", command=command, scope=scope, as_json=as_json, project=project)


@app.command("list")
def list_guards(scope: Scope = None, as_json: Json = False, project: Project = None) -> None:
    """Show every guard and rule, and what is installed where."""
    _run("list_guards", scope=scope, as_json=as_json, project=project)


@app.command()
def log(
    rule: Annotated[
        str, typer.Option(help="Only this rule, or this guard's rules.", metavar="ID")
    ] = "",
    verdict: Annotated[Verdict | None, typer.Option(help="Only this verdict.")] = None,
    since: Annotated[
        str, typer.Option(help="Such as 30m, 12h, 7d or 2027-01-31.", metavar="WHEN")
    ] = "",
    limit: Annotated[
        int, typer.Option(min=0, help="The newest N entries; 0 for all.", metavar="N")
    ] = 50,
    summary: Annotated[bool, typer.Option("--summary", help="Count by rule.")] = False,
    everywhere: Annotated[bool, typer.Option("--all", help="Every project.")] = False,
    scope: Scope = None,
    as_json: Json = False,
    project: Project = None,
) -> None:
    """Show what was asked and denied."""
    _run(
        "log",
        rule=rule,
        verdict=verdict,
        since=since,
        limit=limit,
        summary=summary,
        everywhere=everywhere or scope == "user",
        as_json=as_json,
        project=project,
    )


@app.command()
def replay(
    everywhere: Annotated[bool, typer.Option("--all", help="Every project's history.")] = False,
    scope: Scope = None,
    as_json: Json = False,
    project: Project = None,
) -> None:
    """Try the policy on your Claude Code history."""
    _run("replay", everywhere=everywhere, scope=scope, as_json=as_json, project=project)


@app.command()
def allow(
    approval_id: Annotated[
        str, typer.Argument(metavar="ID", help="From the refusal, or from `hookwright log`.")
    ],
) -> None:
    """Let one refused call through once, within ten minutes."""
    _run("allow", approval_id=approval_id)


def main() -> None:
    app(prog_name="hookwright")
