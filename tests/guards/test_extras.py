"""The ready-made hooks, through the installed command."""

import json
import stat
import sys
from pathlib import Path

import pytest

from hookwright.guards.extras import checkpoint
from hookwright.guards.protocol import Request
from support import policy, snapshot, token


def fire(box, event, tool="Bash", tool_input=None, **fields):
    data = box.payload(tool_input or {}, tool, hook_event_name=event, **fields)
    (reply,) = box.send(data, event=event, tool=tool)
    assert reply.returncode == 0 and "Traceback" not in reply.stderr
    return reply


def edit(box, name):
    return fire(box, "PostToolUse", "Edit", {"file_path": str(box.project / name)})


def test_format_runs_only_a_configured_formatter_and_only_on_that_file(box):
    box.init("--guard", "format")
    (box.bin / "ruff").symlink_to(Path(sys.executable).parent / "ruff")
    box.write({"-a b.py": "x=1\n", "other.py": "x=1\n"})
    edit(box, "-a b.py")
    assert (box.project / "-a b.py").read_text() == "x=1\n"
    box.write({"ruff.toml": ""})
    edit(box, "-a b.py")
    assert (box.project / "-a b.py").read_text() == "x = 1\n"
    assert (box.project / "other.py").read_text() == "x=1\n"


def test_format_knows_the_other_formatters_and_survives_their_failure(box):
    box.init("--guard", "format")
    box.stand_in("prettier", "gofmt", "npx", body="exit 3")
    box.stand_in("rustfmt", body="echo tidy")
    box.write(
        {
            ".prettierrc": "",
            "go.mod": "",
            "Cargo.toml": 'edition = "2021"',
            "a.ts": "",
            "a.go": "",
            "a.rs": "x",
        }
    )
    for name in ("a.ts", "a.go", "a.rs"):
        edit(box, name)
    assert box.calls() == [
        f"prettier --write --ignore-unknown {box.project}/a.ts",
        f"gofmt -w {box.project}/a.go",
        "rustfmt --edition 2021",
    ]
    assert (box.project / "a.rs").read_text() == "tidy\n"


def test_audit_keeps_prompts_private_and_masked(box):
    box.init("--guard", "audit")
    reply = fire(
        box, "UserPromptSubmit", prompt=f"deploy with {token()} and password: hunter2\nnow"
    )
    log = box.state / "prompts.jsonl"
    assert reply.stdout == ""
    assert json.loads(log.read_text())["prompt"] == "deploy with *** and password: ***\nnow"
    assert stat.S_IMODE(log.stat().st_mode) == 0o600


def checkpoints(box):
    return box.git("for-each-ref", "--format=%(refname)", checkpoint.REFS).split()


def test_checkpoint_saves_work_without_secrets_and_touches_nothing(box):
    box.init("--guard", "checkpoint")
    box.commit({"a": "1", "gone": ""})
    box.write({"a": "2", "new": "3", ".env": "A=1", "sub/id_rsa": "k"})
    box.git("add", "-f", ".env")
    (box.project / "gone").unlink()

    def visible():
        return {
            k: v
            for k, v in snapshot(box.project).items()
            if not k.startswith((".git/objects", ".git/refs/hookwright"))
        }

    before = visible()
    fire(box, "Stop")
    fire(box, "Stop")
    (ref,) = checkpoints(box)
    assert visible() == before
    assert box.git("diff", "--name-status", "HEAD", ref).split() == [
        "M",
        "a",
        "D",
        "gone",
        "A",
        "new",
    ]
    box.write({"a": "spoiled"})
    box.git("restore", f"--source={ref}", "--", "a")
    assert (box.project / "a").read_text() == "2"


def test_checkpoints_are_bounded(box):
    with box.environment():
        for number in range(checkpoint.KEPT + 3):
            box.write({"a": str(number)})
            checkpoint.run(Request.of("Bash", {}, str(box.project)), str(box.project), policy())
    assert len(checkpoints(box)) == checkpoint.KEPT
    assert box.git("show", checkpoints(box)[-1] + ":a") == str(checkpoint.KEPT + 2)


def test_notify_uses_the_desktop_or_else_the_terminal(box):
    box.init("--guard", "notify")
    box.stand_in("notify-send", "osascript", body="exit 1")
    sequence = json.loads(fire(box, "Notification", message="wait\x1b]0;x").stdout)[
        "terminalSequence"
    ]
    assert sequence.startswith("\x1b]9;Claude Code: app: wait") and sequence.count("\x1b") == 1
    box.stand_in("notify-send")
    assert fire(box, "Stop").stdout == ""
    assert box.calls()[-1] == "notify-send -- Claude Code: app Finished."


@pytest.mark.parametrize("damage", ["policy", "launcher", "runtime"])
def test_a_failure_never_blocks(box, damage):
    box.init("--guard", "audit")
    getattr(box, damage).unlink()
    assert fire(box, "UserPromptSubmit", prompt="hi").stdout == ""


def test_gh_readonly_allows_only_plain_reads(box):
    box.init("--guard", "gh-readonly", "--guard", "gh-merge")
    allowed = [
        "gh pr view 1 --json title -q .title",
        "gh pr list && gh run view 2 2>&1",
        "gh api repos/a/b/pulls --paginate",
    ]
    assert [box.hook(command)[0] for command in allowed] == ["allow"] * 3
    others = [
        "gh pr close 1", "gh pr view 1 > out", "gh pr view 1 | sh", "gh pr view $N",
        "gh pr view; ls", "./gh pr list",
        "gh pr view $(echo 1)", "GH_HOST=example.com gh pr list", "PATH=.; gh pr list",
        "gh api repos/a/b -f a=b", "gh api -XDELETE repos/a/b", "gh api graphql", "gh auth token",
        "gh api user --jq env", "gh api https://example.com/x", "gh pr list -R example.com/a/b",
        "gh pr view --web", "gh pr view < .env", "f() { gh pr list; }; f", "gh pr merge 1", "",
    ]  # fmt: skip
    assert [command for command in others if box.hook(command)[0] == "allow"] == []
