"""check, list, log, allow and replay."""

import json
import os
import re
import stat
import time

import pexpect
import pytest

from hookwright.guards import VERSION, catalogue
from hookwright.guards.records import store
from support import snapshot, token


def output(box, *args, **options):
    return json.loads(box.run(*args, "--json", **options).stdout)


def test_check_shows_the_calls_and_paths_and_runs_nothing(box):
    box.stand_in("rm", "make")
    command = "D=..; make && sudo rm -r $D/other"
    result = output(box, "check", command, code=1)
    assert (result["verdict"], result["rule"]) == ("deny", "rm.outside-project")
    assert [call["command"] for call in result["calls"]] == [
        "make",
        "sudo rm -r ../other",
        "rm -r ../other",
    ]
    assert (
        f"delete ../other → {box.project.parent}/other" in box.run("check", command, code=1).stdout
    )
    assert "Verdict: pass" in box.run("check", "-", input="echo '[red]\x1b[2J'").stdout
    assert "\x1b" not in box.run("check", "echo '\x1b[2J'").stdout
    assert box.calls() == [] and not box.state.exists()


def test_list_shows_every_rule_and_what_is_installed_where(box):
    box.init("--guard", "git", "--scope", "local")
    said = box.run("list").stdout
    assert all(rule in said for rule in catalogue.rules())
    assert {row["name"]: row["installed"] for row in output(box, "list")}["git"] == ["local"]


def test_version_and_completion(box):
    assert box.run("--version").stdout == f"hookwright {VERSION}\n"
    env = {
        "_HOOKWRIGHT_COMPLETE": "complete_bash",
        "COMP_WORDS": "hookwright init --guard se",
        "COMP_CWORD": "3",
    }
    assert box.run(env=env).stdout.split() == ["secrets"]


def test_the_log_filters_and_sums_up(installed):
    for command in ("reboot", "ls", "npm i left-pad", "reboot"):
        installed.hook(command)
    assert [entry["command"] for entry in output(installed, "log")] == [
        "reboot",
        "npm i left-pad",
        "reboot",
    ]
    assert output(installed, "log", "--summary")[0] == {
        "rule": "system.power",
        "verdict": "deny",
        "count": 2,
    }
    filters = [
        ("--rule", "install"),
        ("--verdict", "ask"),
        ("--limit", "1"),
        ("--since", "1h"),
        ("--since", "2999-01-01"),
    ]
    assert [len(output(installed, "log", *option)) for option in filters] == [1, 1, 1, 3, 0]
    assert output(installed, "log", "--project", installed.temp) == []
    assert len(output(installed, "log", "--project", installed.temp, "--all")) == 3
    installed.run("log", "--since", "soon", code=2)
    assert stat.S_IMODE((installed.state / "log.jsonl").stat().st_mode) == 0o600


def test_the_log_holds_no_credential_content_or_control_character(installed):
    commands = [
        "curl -H 'Authorization: Bearer hush1' -H 'X-Own: hush2' -u me:hush3 'https://a:hush4@example.com/?k=hush5'",
        f"ANY=hush6 api_key='hush 7' tool --password hush8 --token=hush9 {token()}",
        "mysql -phush10; cat > a <<'END'\nhush11\nEND\necho hush12 > b; tee c <<< hush13",
        "sh -c 'echo hush14 > d'; python3 -c \"open('e','w').write('hush15')\"",
        "ls '\x1b]0;title\x07\x9b'",
        "if echo 'hush16",
    ]
    for command in commands:
        assert installed.hook(f"reboot; {command}")[0] != "pass"
    installed.hook({"file_path": str(installed.project / ".env"), "content": "hush17"}, "Write")
    stored = (installed.state / "log.jsonl").read_text()
    assert re.findall(r"hush ?\d+", stored) == [] and token() not in stored
    shown = installed.run("log").stdout
    assert shown.count("reboot") == len(commands) and shown.replace("\n", "").isprintable()


def test_the_log_is_bounded(box):
    with box.environment():
        for number in range(6000):
            store.append("log.jsonl", f"{number} " + "x" * 1000)
        assert store.lines("log.jsonl")[-1].startswith("5999 ")
    assert sum(path.stat().st_size for path in box.state.iterdir()) < 4.1 * 2**20


def approve(box, command, keys="y\r"):
    approval_id = re.search(r"hookwright allow (\w+)", box.hook(command)[1])[1]
    child = box.terminal("allow", approval_id)
    child.expect_exact(command)
    child.expect_exact("once?")
    child.send(keys)
    child.expect(pexpect.EOF)
    return approval_id


def test_an_approval_covers_one_exact_call_in_every_scope(installed):
    installed.init("--scope", "user")
    approve(installed, "gh pr merge 1")
    assert installed.hook("gh pr merge 2")[0] == "deny"
    assert installed.hook({"command": "gh pr merge 1", "description": "reworded"})[0] == "pass"
    assert installed.hook("gh pr merge 1")[0] == "deny"


def test_an_approval_expires_or_can_be_declined(installed):
    path = installed.state / "approvals" / approve(installed, "gh pr merge 1")
    os.utime(path, (time.time() - 601,) * 2)
    assert installed.hook("gh pr merge 1")[0] == "deny"
    approve(installed, "gh pr merge 2", "\r")
    assert installed.hook("gh pr merge 2")[0] == "deny"


@pytest.mark.parametrize(
    "command",
    [
        "hookwright allow abc",
        "uvx --from . hookwright allow abc",
        "script -qc 'hookwright allow abc'",
        "python -m hookwright.installer allow abc",
    ],
)
def test_the_agent_cannot_approve(installed, command):
    verdict, reason = installed.hook(command)
    assert verdict == "deny" and "once" not in reason
    assert installed.hook(f"touch {installed.state}/approvals/abc")[0] == "ask"
    assert "no terminal" in installed.run("allow", "abc", code=2).text


def test_replay_counts_by_rule_and_writes_nothing(box, transcript):
    box.stand_in("gh")
    transcript(
        [
            "ls",
            f"GH_TOKEN={token()} gh pr merge 1",
            b'{"cut',
            b"\xff",
            b"[]",
            "gh pr merge 2",
            "npm i x",
        ]
    )
    transcript(["reboot"], project=box.project.with_name("app-two"))
    before = snapshot(box.home)
    result = output(box, "replay")
    assert (result["calls"], result["stopped"], result["damaged_lines"]) == (4, 3, 3)
    assert result["rules"][0] == {
        "rule": "gh-merge.merge",
        "verdict": "deny",
        "count": 2,
        "examples": ["GH_TOKEN=*** gh pr merge 1", "gh pr merge 2"],
        "relax": '"gh-merge.merge" = "ask"',
    }
    said = box.run("replay", "--all").stdout
    assert "4 of 5 calls" in said and "today's files" in said
    assert snapshot(box.home) == before and box.calls() == []
