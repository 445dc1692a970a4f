"""The error that people see."""

USAGE = 2


class Problem(Exception):
    """Shown as a message and a hint, never as a traceback."""

    def __init__(self, message: str, hint: str = "", code: int = 1) -> None:
        super().__init__(message)
        self.hint = hint
        self.code = code
