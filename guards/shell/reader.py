"""The reader's entrance."""

from __future__ import annotations

import os

from ..limits import CannotJudge
from .syntax import Parse, login_dialect

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .calls import Reading


def new_reading() -> Reading:
    from . import unknown
    from .calls import Reading
    from .disk import Disk

    unknown.forget_all()
    return Reading(Disk())


def read(command: str, cwd: str, variables: dict[str, str] | None = None) -> Reading:
    """What the command would do. Past a limit, the calls found so far and the cause."""
    parse = Parse(command, login_dialect())
    # Imported here, while shfmt works.
    from .state import State
    from .walker import Walker, joined

    reading = new_reading()
    walker = Walker(reading, parse.dialect)
    state = State.start(cwd).set(variables or {}, export=True)
    try:
        statements = reading.tree = parse.statements()
        walker.shell(lambda: walker.block(statements, [state]))
    except CannotJudge as error:
        reading.gaps.append(error)
    except RecursionError:
        reading.gaps.append(CannotJudge("the command is nested too deeply"))
    reading.shown = joined(walker.terminal)
    return reading


def read_file_tool(path: str, written: str | None, cwd: str) -> Reading:
    """Read, Write and Edit, as the calls `< FILE` and `> FILE`."""
    from .calls import READ, WRITE, Call
    from .state import State

    reading = new_reading()
    call = Call(["<" if written is None else ">", path], State.start(cwd), "", reading.disk)
    access = call.touch(READ if written is None else WRITE, os.path.expanduser(path))
    access.content = written or ""
    reading.calls, reading.shown = [call], call.output
    return reading


def read_arguments(argv: list[str], cwd: str) -> Reading:
    """One program with its arguments, and no shell."""
    from .state import State
    from .walker import Walker

    reading = new_reading()
    reading.shown = Walker(reading, "bash").record(argv, State.start(cwd)).output
    return reading
