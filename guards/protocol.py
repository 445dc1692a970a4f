"""Claude Code's hook protocol: what arrives on standard input, and how to answer."""

from __future__ import annotations

from .limits import CannotJudge
from .startup import json_string, parse_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SHELL_TOOLS = ("Bash", "Monitor", "PowerShell")
# tool: the field that names its file, and the field with the text that it writes there
FILE_TOOLS = {
    "Read": ("file_path", None),
    "Write": ("file_path", "content"),
    "Edit": ("file_path", "new_string"),
    "NotebookEdit": ("notebook_path", "new_source"),
}
JUDGED_TOOLS = (*SHELL_TOOLS, *FILE_TOOLS, "Grep")
_EVENTS_WITHOUT_A_TOOL = ("UserPromptSubmit", "Stop", "Notification")
DOCTOR_SESSION = "hookwright-doctor"


def _malformed(cause: str) -> CannotJudge:
    return CannotJudge(f"the hook's input {cause}", "core.error")


def _text(fields: dict[str, Any], name: str, default: str | None) -> str:
    value = fields.get(name)
    if value is None:
        value = default
    if not isinstance(value, str):
        raise _malformed(f"has no text in `{name}`")
    # A lone surrogate reaches the shell as U+FFFD too.
    return (
        value
        if value.isascii()
        else value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    )


class Request:
    """One hook event."""

    def __init__(self, payload: Any) -> None:
        if not isinstance(payload, dict):
            raise _malformed("is not a JSON object")
        self.payload: dict[str, Any] = payload
        self.event = self.detail("hook_event_name", "PreToolUse")
        self.session = self.detail("session_id")
        self.use_id = self.detail("tool_use_id")
        self.cwd = _text(payload, "cwd", None)
        if not self.cwd.startswith("/"):
            raise _malformed("has no absolute path in `cwd`")
        is_tool_call = self.event not in _EVENTS_WITHOUT_A_TOOL
        self.tool = self.detail("tool_name")
        given = payload.get("tool_input", None if is_tool_call else {})
        if not isinstance(given, dict) or (is_tool_call and not self.tool):
            raise _malformed("describes no tool call")
        self.input: dict[str, Any] = given

    @classmethod
    def parse(cls, data: bytes) -> Request:
        try:
            return cls(parse_json(data.decode()))
        except (ValueError, RecursionError):
            raise _malformed("is not valid JSON in UTF-8") from None

    @classmethod
    def of(cls, tool: str, tool_input: Any, cwd: str, session: str = "") -> Request:
        event = {"hook_event_name": "PreToolUse", "session_id": session, "cwd": cwd}
        return cls(event | {"tool_name": tool, "tool_input": tool_input})

    def detail(self, name: str, default: str = "") -> str:
        return _text(self.payload, name, default)

    def field(self, name: str, default: str | None = None) -> str:
        return _text(self.input, name, default)

    @property
    def command(self) -> str:
        # A Monitor may watch a web socket instead of a command.
        return self.field("command", "" if self.tool == "Monitor" and "ws" in self.input else None)

    @property
    def path(self) -> str:
        return self.field(FILE_TOOLS[self.tool][0])

    @property
    def written(self) -> str | None:
        name = FILE_TOOLS[self.tool][1]
        return self.field(name, "") if name else None

    @property
    def subject(self) -> str:
        """The command or the file that the call is about."""
        names = ("command", "file_path", "notebook_path", "path")
        return next((text for name in names if isinstance(text := self.input.get(name), str)), "")


def answer(verdict: str, reason: str) -> tuple[int, str, str]:
    """The exit code, standard output and standard error that carry a verdict."""
    if verdict == "pass":
        return 0, "", ""
    if verdict == "deny":
        return 2, "", reason + "\n"
    decision = (
        f'"permissionDecision": "{verdict}", "permissionDecisionReason": {json_string(reason)}'
    )
    return 0, '{"hookSpecificOutput": {"hookEventName": "PreToolUse", ' + decision + "}}\n", ""


def verdict_of(code: int, stdout: str, stderr: str) -> tuple[str, str]:
    """The reverse of `answer`: what the client makes of a hook's reply."""
    if code == 2:
        return "deny", stderr.strip()
    try:
        reply = parse_json(stdout)["hookSpecificOutput"]
        return reply["permissionDecision"], reply["permissionDecisionReason"]
    except (ValueError, LookupError, TypeError):
        return "pass", stderr.strip()


def terminal_sequence(sequence: str) -> str:
    """The output that has the client write an escape sequence to its terminal."""
    return '{"terminalSequence": ' + json_string(sequence) + "}\n"
