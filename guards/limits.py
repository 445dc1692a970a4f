"""The limits past which a call is not judged, and the error that says so."""

from __future__ import annotations

SECONDS = 1.5
PAYLOAD_BYTES = 64 << 20
TEXT_BYTES = 4 << 20  # a command, a script, an expanded word, or any other file that is read
EXPANDED_BYTES = 48 << 20  # all words together
OUTPUT_BYTES = 48 << 20  # what shfmt or git may print
MEMORY_BYTES = 400 << 20  # for each process
NESTING = 40
STATEMENTS = 40_000
WORDS = 20_000  # from one brace expansion
FILES_READ = 2000
SYMLINKS = 40
ENTRIES_SEARCHED = 500_000


class CannotJudge(Exception):
    """Ends in `ask`, under the given rule."""

    def __init__(self, cause: str, rule: str = "core.limit") -> None:
        super().__init__(cause)
        self.rule = rule


class OutOfTime(BaseException):
    """Not an Exception, so that nothing on the way out can take it for a lesser fault."""


def enforce(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise CannotJudge(f"more than {limit:,} {what}")
