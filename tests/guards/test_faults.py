"""Through the installed command: no fault gives a pass or a traceback."""

import json
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import HOOKWRIGHT, UNPRIVILEGED, Sandbox, write

STOPPED = "rm -rf /opt/app"


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    box = Sandbox(tmp_path_factory.mktemp("faults"), 'it\'s $HOME "日本語" `x`')
    box.init()
    return box


def test_a_pass_prints_nothing(shared):
    assert {(r.returncode, r.stdout, r.stderr) for r in shared.send(shared.payload("ls"))} == {
        (0, "", "")
    }


@pytest.mark.parametrize(
    "data",
    [
        "", "{", "[]", "null", "\udcff{}", '{"cwd": 1}', "[" * 100_000,
        '{"cwd": "/", "tool_name": "Bash"}',
        '{"cwd": "/", "tool_name": "Bash", "tool_input": {"command": ["ls"]}}',
        '{"cwd": "/", "tool_name": "Read", "tool_input": {"file_path": null}}',
        '{"cwd": "/", "tool_name": "Read", "tool_input": {"file_path": "a\\u0000b"}}',
        '{"cwd": "/", "tool_name": 5, "tool_input": {}}',
        '{"cwd": "/", "hook_event_name": "Other", "tool_input": {"command": "ls"}}',
        '{"cwd": "/", "tool_name": "Bash", "tool_input": {"command": "ls"}} x',
    ],
    ids=lambda data: ascii(data[-40:]),
)  # fmt: skip
def test_a_bad_payload_asks(shared, data):
    verdict, reason = shared.answer(data)
    assert verdict == "ask" and "Cannot judge" in reason


@pytest.mark.parametrize(
    "command",
    [
        " && ".join(["true"] * 2000),
        "echo " + "$(" * 3000 + ")" * 3000,
        "echo " + "{a,b}" * 40,
        "echo {1..999999999}",
        "echo " + "x" * 20_000_000,
        "echo " + "$(" * 1200 + ")" * 1200,
        "echo " + "x" * 100_000 + "{a,b}" * 14,
        "a=xx; " + "a=$a$a; " * 20 + 'for i in {a..z}{a..z}; do echo "$a$i"; done',
        "a=xx; " + "a=$a$a; " * 20 + "printf '%s\\n' {a..z}{a..z} | xargs -I% echo $a%",
        "f() { f; }; f",
        ":(){ :|:& };:",
        "a=xx; " + "a=$a$a; " * 40,
        "for a in {a..z}; do for b in {a..z}; do for c in {a..z}; do for d in {a..z}; do "
        "echo $a$b$c$d; done; done; done; done",
        "rm -rf loop/a/x",
        "bash fifo.sh",
        "./fifo.sh",
        "source one.sh",
        "grep -rE '(a*)*b$' .",
        "ls\0",
        "if then",
    ],
    ids=lambda command: ascii(command[:30]),
)
def test_past_a_limit_the_answer_is_ask(shared, command):
    if not (shared.project / "one.sh").exists():
        shared.write({"one.sh": ". two.sh", "two.sh": ". one.sh", "x/.env": "a" * 200})
        (shared.project / "loop").symlink_to("loop")
        os.mkfifo(shared.project / "fifo.sh")
    verdict, reason = shared.hook(command)
    assert verdict == "ask"
    assert reason.startswith(("hookwright core.limit", "hookwright core.unparsed"))


def test_a_refusal_found_before_a_limit_stands(shared):
    assert shared.hook(f"{STOPPED}; f() {{ f; }}; f")[0] == "deny"


def test_lone_surrogates_and_control_characters_do_not_hide_or_escape(shared):
    verdict, reason = shared.hook("rm -rf '/opt/\ud800\x1b[2J\n\n\n\n'")
    assert verdict == "deny" and "\x1b" not in reason and len(reason.splitlines()) <= 4


def test_a_deleted_working_folder(shared):
    assert shared.hook(STOPPED, cwd=str(shared.project / "gone"))[0] == "deny"
    assert shared.hook("ls", cwd=str(shared.project / "gone"))[0] == "pass"


def test_powershell_asks(shared):
    assert shared.hook("Get-Date", "PowerShell")[0] == "ask"


@pytest.mark.parametrize("program", ["shfmt", "git"])
@pytest.mark.parametrize("script", [None, "kill -9 $$", "exec /bin/sleep 60", "exit 77"])
def test_a_helper_program_that_is_missing_killed_or_stuck(installed, program, script):
    installed.commit({"a": "1"})
    installed.write({"a": "2"})
    (installed.runtime / program).unlink()
    if script:
        write(installed.runtime, {program: f"#!/bin/sh\n{script}\n"})
    for command in ("git reset --hard", "git checkout a"):
        verdict, reason = installed.hook(command)
        assert verdict == "ask" and "Cannot judge" in reason


def test_the_verdict_stands_without_a_usable_state_folder(installed):
    full_disk = ["sh", "-c", 'ulimit -f 0; exec "$@"', "-"]
    shutil.rmtree(installed.state)
    assert installed.hook(STOPPED, before=full_disk)[0] == "deny"
    shutil.rmtree(installed.state)
    installed.state.mkdir(0o500)
    assert installed.hook(STOPPED, before=UNPRIVILEGED)[0] == "deny"
    assert installed.hook("ls /tmp/new", before=UNPRIVILEGED)[0] == "pass"


def test_a_corrupt_cache_is_rebuilt(installed):
    (cache,) = (installed.state / "cache").iterdir()
    good = cache.read_bytes()
    for bad in (b"", b"junk", good[:-9], good.replace(b"access:delete", b"access:dilute")):
        cache.write_bytes(bad)
        assert installed.hook(STOPPED)[0] == "deny"


def test_policy_edits_take_effect_at_once_and_a_broken_policy_asks(installed):
    assert installed.hook(STOPPED)[0] == "deny"
    installed.add_to_policy('"rm.outside-project" = "off"')
    assert installed.hook(STOPPED)[0] == "pass"
    installed.add_to_policy("[from_a_newer_version]")
    verdict, reason = installed.hook("ls")
    assert verdict == "ask" and "hookwright.toml, line" in reason
    installed.policy.unlink()
    assert installed.hook("ls")[0] == "ask"


def test_nothing_of_the_projects_or_on_path_runs(installed):
    box = installed
    planted = f"open({str(box.root / 'calls')!r}, 'a').write('python')\n"
    box.write(
        dict.fromkeys(
            ["json.py", "os.py", "re.py", "sitecustomize.py", "hookwright/__init__.py"], planted
        )
    )
    box.stand_in("python", "python3", "git", "shfmt", "sh", "grep", "cat")
    hostile = dict.fromkeys(("PYTHONPATH", "PYTHONHOME", "GIT_EXEC_PATH"), str(box.project))
    assert box.hook(f"git reset --hard; git what; {STOPPED}", env=hostile)[0] == "deny"
    assert box.calls() == []


def test_calls_are_judged_while_the_runtime_is_replaced(installed):
    loop = 'for n in 1 2; do "$0" setup || exit; done'
    setup = subprocess.Popen(
        ["sh", "-c", loop, HOOKWRIGHT],
        cwd=installed.project,
        env=installed.env,
        stdout=subprocess.DEVNULL,
    )
    answers, politely = [], ["nice", "-n", "19"]  # Other tests run beside this one.
    with ThreadPoolExecutor(50) as pool:
        while setup.poll() is None:
            answers += pool.map(lambda _: installed.hook(STOPPED, before=politely), range(50))
    assert setup.returncode == 0
    # On a machine that is loaded enough, a call may run out of time. It may never do worse.
    assert [a for a in answers if a[0] != "deny" and "no answer within" not in a[1]] == []
    logged = json.loads(installed.run("log", "--json", "--limit", "0").stdout)
    assert len(logged) >= sum(verdict == "deny" for verdict, _ in answers) > 0


def test_an_everyday_call_imports_nothing_slow(shared):
    argv = [shared.runtime / "python", "-I", "-S", "-X", "importtime", shared.runtime / "main.py"]
    command = "cd src && git status && grep -n a *.py 2>&1 | head -5; echo \"$(cat <<'E'\nx\nE\n)\""
    done = shared.execute(
        argv, input=shared.payload(command), env={"CLAUDE_PROJECT_DIR": str(shared.project)}
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "hookwright.guards.shell.walker" in imported
    assert imported.isdisjoint(
        {"re", "json", "typing", "enum", "collections", "tomllib", "subprocess"}
    )
