"""The live proof: the user's own Claude Code, on sanitised settings and a mock API."""

import os
import re
import secrets
import signal
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ...guards import places
from ...guards.engine import PROBE
from ...guards.records import store
from .. import handlers, installation, scopes, ui
from . import sanitise
from .environment import HOOK_SWITCHES
from .facts import Client, Facts, Install, bare_environment, proof_name
from .mock_api import MockApi

FIRED, NOT_FIRED, INCONCLUSIVE, NOT_MEASURED = "fired", "not fired", "inconclusive", "not measured"
_REQUIRED_MODES = ("default", "acceptEdits")
_MODES = (*_REQUIRED_MODES, "bypassPermissions", "dontAsk", "auto")
_SECONDS = 7.0
# Auto mode drops an allow rule for all of Bash, and old clients want just that one.
_OPTIONS = (
    "-p", "go", "--allowedTools", "Bash", "Bash(touch *)", "--strict-mcp-config",
    "--output-format", "stream-json", "--verbose",
)  # fmt: skip


@dataclass
class Row:
    scope: str
    mode: str
    result: str = INCONCLUSIVE
    deny: str = "-"
    ask: str = "-"
    control: str = "-"
    reason: str = ""


@dataclass
class Proof:
    result: str
    reason: str = ""
    rows: list[Row] = field(default_factory=list)


class _NoMeasurement(Exception):
    pass


def prove(facts: Facts) -> Proof:
    client = facts.client
    if obstacle := _obstacle(facts):
        return Proof(INCONCLUSIVE, obstacle)
    assert client
    installs = [
        i
        for i in facts.installs
        if not i.policy or handlers.wanted_groups("companion", i.policy.guards)
    ]
    jobs = [(install, mode) for mode in _MODES for install in installs]
    deadline = time.monotonic() + _SECONDS
    with ui.progress() as progress, ThreadPoolExecutor(min(max(os.cpu_count() or 1, 2), 6)) as pool:
        measured = pool.map(lambda job: _measure(facts, client, job[0], job[1], deadline), jobs)
        rows = sorted(
            progress.track(measured, len(jobs), description="Asking Claude Code"),
            key=lambda row: row.scope,
        )
    for result in (NOT_FIRED, INCONCLUSIVE):
        if row := next((row for row in rows if row.result == result), None):
            return Proof(result, row.reason, rows)
    for install in installs:
        store.replace(proof_name(install.scope), client.version.encode())
        install.proven_with = client.version
    return Proof(FIRED, rows=rows) if rows else Proof(INCONCLUSIVE, "No guard is installed.")


def _obstacle(facts: Facts) -> str | None:
    if facts.client is None:
        return "`claude` is not on PATH."
    for source in facts.sources:
        if source.scope == "managed" and (keys := sanitise.unsafe_managed_keys(source)):
            return (
                f"{source.path} cannot be left out, and could redirect or run something: "
                f"{', '.join(keys)}."
            )
    if os.path.exists("/Library/Managed Preferences/com.anthropic.claudecode.plist"):
        return "A managed profile cannot be left out, and could redirect or run something."
    return None


def _measure(facts: Facts, client: Client, install: Install, mode: str, deadline: float) -> Row:
    row, nonce = Row(install.scope.name, mode), secrets.token_hex(6)
    try:
        ((row.control, said),) = _attempt(
            facts, client, None, mode, [f"{PROBE}control-{nonce}"], deadline
        )
        if row.control != "ran":
            raise _NoMeasurement(f"The probe did not run even without the hook: {said}")
        outcomes = _attempt(
            facts,
            client,
            install,
            mode,
            [f"{PROBE}{verdict}-{nonce}" for verdict in ("deny", "ask")],
            deadline,
        )
    except _NoMeasurement as error:
        row.result, row.reason = (
            INCONCLUSIVE if mode in _REQUIRED_MODES else NOT_MEASURED,
            str(error),
        )
        return row
    row.deny, row.ask = (outcome for outcome, _ in outcomes)
    row.result = FIRED if row.deny == row.ask == "stopped" else NOT_FIRED
    if row.result == NOT_FIRED:
        row.reason = (
            "Claude Code ran the probe."
            if "ran" in (row.deny, row.ask)
            else f"Something else refused the probe: {outcomes[0][1]}"
        )
    return row


def _lay_out(facts: Facts, install: Install | None, home: Path) -> Path:
    """Without an install, for the control, every hook is neutralised."""
    project = home / "work" / (facts.project.name or "project")
    folders = {
        "user": home / ".claude",
        "project": project / ".claude",
        "local": project / ".claude",
    }
    for folder in folders.values():
        (folder / "hooks").mkdir(parents=True, exist_ok=True)
    roles = (
        (install.scope.name, *["companion"] * (install.scope.name == "project")) if install else ()
    )
    for source in facts.sources:
        if source.scope in folders:
            (folders[source.scope] / source.path.name).write_bytes(
                sanitise.sanitised(source, roles)
            )
    if install:
        folder = folders[install.scope.name]
        if install.scope.policy.is_file():
            (folder / install.scope.policy.name).write_bytes(
                scopes.read(install.scope.policy) or b""
            )
        if install.launcher is not None:
            # An altered launcher is somebody else's code, and doctor has already named it.
            is_ours = install.launcher.replace(b"\r\n", b"\n") == installation.launcher_text()
            (folder / "hooks/hookwright.sh").write_bytes(install.launcher if is_ours else b"")
    return project


def _attempt(
    facts: Facts,
    client: Client,
    install: Install | None,
    mode: str,
    names: list[str],
    deadline: float,
) -> list[tuple[str, str]]:
    """For each probe: ran, stopped or blocked; and what the client said."""
    with (
        tempfile.TemporaryDirectory(prefix="hookwright-live-", ignore_cleanup_errors=True) as home,
        MockApi([("Bash", {"command": f"touch {name}"}) for name in names]) as api,
    ):
        project = _lay_out(facts, install, Path(home))
        env = (
            bare_environment(home)
            | api.environment()
            | {"XDG_DATA_HOME": os.path.dirname(places.data_folder())}
        )
        env |= {name: os.environ[name] for name in HOOK_SWITCHES if name in os.environ}
        output = _run([client.path, *_OPTIONS, "--permission-mode", mode], project, env, deadline)
        _require_measurement(api, mode, output)
        said = dict(zip(names, api.results.values(), strict=False))
        return [(_outcome(project / name, text), _last_line(text)) for name, text in said.items()]


def _require_measurement(api: MockApi, mode: str, output: str) -> None:
    if not api.was_reached:
        raise _NoMeasurement(f"Claude Code did not start: {_last_line(output)}")
    refused_early = any(text.startswith("<tool_use_error>") for text in api.results.values())
    if len(api.results) < len(api.calls) or refused_early:
        raise _NoMeasurement("Claude Code never reached the tool.")
    actual = re.search(r'"permissionMode":"(\w+)"', output)
    if actual and actual[1].replace("manual", "default") != mode:
        raise _NoMeasurement(f"Claude Code used the mode {actual[1]} instead.")


def _outcome(probe: Path, said: str) -> str:
    if probe.exists():
        return "ran"
    return "stopped" if f"Refused {probe.name}" in said else "blocked"


def _last_line(text: str) -> str:
    return (text.strip().splitlines() or ["it printed nothing."])[-1][-200:]


def _run(argv: list[str], cwd: Path, env: dict[str, str], deadline: float) -> str:
    if time.monotonic() >= deadline:
        raise _NoMeasurement(f"The {_SECONDS:g} seconds for the proof were used up.")
    with tempfile.TemporaryFile() as output:
        try:
            process = subprocess.Popen(
                argv,
                cwd=cwd,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        except OSError as error:
            raise _NoMeasurement(f"Claude Code did not start: {error.strerror}.") from None
        try:
            process.wait(deadline - time.monotonic())
        except subprocess.TimeoutExpired:
            raise _NoMeasurement(
                f"Claude Code did not finish within {_SECONDS:g} seconds."
            ) from None
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        output.seek(0)
        return output.read().decode("utf-8", "replace")
