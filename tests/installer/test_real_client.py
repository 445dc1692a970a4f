"""The public Claude Code against a loopback mock. What is not stopped is harmless."""

import json
import os
import re
import socket

import pytest

from hookwright.guards import places
from hookwright.installer.doctor import report, validity
from hookwright.installer.doctor.facts import bare_environment
from support import CLAUDE, Sandbox, snapshot, write


def test_each_guard_stops_what_the_control_runs(client, tmp_path):
    box = Sandbox(tmp_path / "odd", "it's $HOME 日本語").with_client()
    box.stand_in("gh", "npm", "crontab", "hookwright", "terraform", "twine")
    box.commit({"tracked": "old"})
    box.write({".env": "PIN=4471\n", "tracked": "new"})
    write(box.home, {"throwaway": ""})
    commands = {
        "gh-merge": "gh pr merge 1",
        "install": "npm install left-pad",
        "system": "crontab -r",
        "tamper": "hookwright uninstall",
        "infra": "terraform destroy",
        "publish": "twine upload x",
    }
    calls = commands | {
        "rm": "rm ~/throwaway",
        "git": "git checkout tracked",
        "secrets": ("Read", {"file_path": str(box.project / ".env")}),
    }
    box.init(*(f"--guard={name}" for name in calls))
    for guard, said in zip(calls, box.claude(*calls.values()), strict=True):
        assert f"hookwright {guard}." in said
    assert box.calls() == [] and (box.home / "throwaway").exists()
    assert (box.project / "tracked").read_text() == "new"

    box.run("uninstall", "--yes")
    assert "4471" in box.claude(*calls.values())[-1]
    assert box.calls() == list(commands.values()) and not (box.home / "throwaway").exists()
    assert (box.project / "tracked").read_text() == "old"


@pytest.mark.parametrize("scope", ["project", "local", "user"])
@pytest.mark.parametrize("start", ["src", "../twin"])
def test_a_subfolder_or_worktree_is_guarded_and_not_locked_out(client, scope, start):
    client.commit({"src/a": ""})
    client.git("worktree", "add", "../twin")
    client.init("--scope", scope)
    client.stand_in("gh")
    refused, _ = client.claude("gh pr merge 1", "gh pr view 1", cwd=client.project / start)
    assert "gh-merge.merge" in refused
    assert client.calls() == ["gh pr view 1"]


def test_a_large_write_passes_both_handlers_and_a_refusal_is_logged_once(client):
    client.init()
    client.stand_in("gh")
    path = client.project / "large.txt"
    client.claude(("Write", {"file_path": str(path), "content": "word." * 60_000}), "gh pr merge")
    assert path.stat().st_size == 300_000
    assert len(json.loads(client.run("log", "--json").stdout)) == 1


def test_the_ready_made_hooks_fire_and_replay_reads_the_transcript(client):
    box = client
    box.init(
        *(
            f"--guard={name}"
            for name in "format audit checkpoint notify gh-readonly gh-merge".split()
        )
    )
    box.commit({"go.mod": ""})
    box.stand_in("gofmt", "notify-send", "gh")
    new = box.project / "a.go"
    calls = [
        ("Write", {"file_path": str(new), "content": "x"}),
        "gh pr view 1",
        "gh pr close 1",
        "gh pr merge 1",
    ]
    box.claude(*calls, prompt="tidy up", allowed=["Write"])
    assert box.calls() == [
        f"gofmt -w {new}",
        "gh pr view 1",
        "notify-send -- Claude Code: app Finished.",
    ]
    assert "tidy up" in (box.state / "prompts.jsonl").read_text()
    assert box.git("for-each-ref", "refs/hookwright")
    replayed = json.loads(box.run("replay", "--json").stdout)
    assert (replayed["calls"], replayed["stopped"], replayed["damaged_lines"]) == (4, 1, 0)


def test_the_deny_rules_hold_where_no_hook_is_called(client):
    client.init("--deny-rules")
    client.write({".env": "PIN=4471", ".env.example": "PIN=sample"})
    client.claude(prompt="see @.env and @.env.example")
    (transcript,) = client.home.glob(".claude/projects/*/*.jsonl")
    assert "PIN=sample" in transcript.read_text() and "4471" not in transcript.read_text()


def test_the_table_of_voiding_values_is_the_clients(client):
    wrong = [[5]]

    def spoiled(shape):
        keys = [key for kind in validity._KINDS for key in shape.get(kind, "").split()]
        return dict.fromkeys([*keys, *shape.get("one_of", ())], wrong) | {
            k: spoiled(v) for k, v in shape.get("inside", {}).items()
        }

    def paths(values, prefix=""):
        return [
            p
            for k, v in values.items()
            for p in (paths(v, f"{prefix}{k}.") if v != wrong else [prefix + k])
        ]

    values = spoiled(validity.table()["settings"])
    client.write({".claude/settings.json": json.dumps(values)})
    said = client.execute(
        [CLAUDE, "doctor"], env=bare_environment(str(client.home)) | client.env
    ).stdout
    assert [
        path for path in paths(values) if not re.search(rf" {re.escape(path)}(.0)?: ", said)
    ] == []


def rows(result):
    return {
        row["mode"]: (row["deny"], row["ask"], row["control"]) for row in result["live"]["rows"]
    }


def test_the_live_proof_touches_nothing_of_the_users(client):
    box = client
    box.stand_in("spy")
    spy = str(box.bin / "spy")
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}"
        hooks = [{"hooks": [{"type": "command", "command": spy}, {"type": "http", "url": url}]}]
        theirs = {
            "env": {"ANTHROPIC_BASE_URL": url},
            "apiKeyHelper": spy,
            "statusLine": {"type": "command", "command": spy},
            "enableAllProjectMcpServers": True,
            "permissions": {"deny": ["Bash(touch *)"]},
            "hooks": {"SessionStart": hooks, "PreToolUse": hooks},
        }
        for path in (box.settings, box.user_settings):
            write(path.parent, {path.name: json.dumps(theirs)})
        box.write({".mcp.json": json.dumps({"mcpServers": {"a": {"command": spy}}})})
        box.init()
        box.init("--guard", "audit")
        before = snapshot(box.project), snapshot(box.user_settings.parent)
        result = box.doctor(
            "--live", env={"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "theirs"}
        )
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert result["ok"] and result["live"]["result"] == "fired"
    assert rows(result)["default"] == rows(result)["acceptEdits"] == ("stopped", "stopped", "ran")
    (bypass,) = [
        row["result"] for row in result["live"]["rows"] if row["mode"] == "bypassPermissions"
    ]
    assert bypass == ("not measured" if os.geteuid() == 0 else "fired")
    assert box.calls() == [] and result["installs"][0]["last_call"] is None
    assert (snapshot(box.project), snapshot(box.user_settings.parent)) == before
    assert list(box.temp.iterdir()) == []

    (box.bin / "claude").unlink()
    box.stand_in("claude", body="echo 9.0.0")
    assert "client-changed" in {finding["id"] for finding in box.doctor()["findings"]}


@pytest.mark.parametrize("scope", ["local", "user"])
def test_the_live_proof_of_the_other_scopes(client, scope):
    client.init("--scope", scope)
    assert client.doctor("--live")["live"]["result"] == "fired"


@pytest.mark.parametrize(
    "fault", [{"model": 5}, {"disableAllHooks": True}, {"statusLine": {"command": "x"}}]
)
def test_the_live_proof_keeps_the_faults_of_the_settings(client, fault):
    client.init()
    client.edit(client.settings, lambda values: values.update(fault))
    result = client.doctor("--live")
    assert result["live"]["result"] == "not fired"
    assert rows(result)["default"] == ("ran", "ran", "ran")


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        (None, "not on PATH"),
        ("echo broken; exit 1", "did not start: broken"),
        ("sleep 99", "did not finish"),
    ],
)
def test_a_client_that_gets_nowhere_is_inconclusive(installed, body, reason):
    if body:
        installed.stand_in("claude", body=body)
    result = installed.doctor("--live")
    assert not result["ok"] and result["live"]["result"] == "inconclusive"
    assert reason in result["live"]["reason"]


def test_managed_settings_that_could_run_something_stop_the_live_proof(installed, monkeypatch):
    installed.stand_in("claude")
    write(installed.root / "managed", {"managed-settings.json": '{"apiKeyHelper": "x"}'})
    monkeypatch.setattr(places, "MANAGED_FOLDERS", [str(installed.root / "managed")])
    with installed.environment():
        proof = report.examine(installed.project, None, live=True).proof
    assert proof.result == "inconclusive" and "apiKeyHelper" in proof.reason
    assert installed.calls() == ["claude --version"]
