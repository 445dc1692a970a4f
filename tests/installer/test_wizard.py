"""The wizard, through a real pseudo-terminal."""

import json
import tomllib

import pexpect
import pytest

from support import snapshot

ENTER, DOWN = "\r", "\x1b[B"
PROMPTS = [
    "Who should be guarded", "What should be installed", "More folders", "merges a pull request",
    "plain push", "Add these permissions.deny rules", "Write these changes",
]  # fmt: skip


def answer(child, prompts, keys=None):
    for prompt in prompts:
        child.expect_exact(prompt)
        child.send((keys or {}).get(prompt, "") + ENTER)


def finish(child):
    child.expect(pexpect.EOF)
    child.close()
    assert "Traceback" not in child.before
    return child.exitstatus


def test_answers_reach_the_policy_and_a_second_run_changes_no_byte(box):
    child = box.terminal("init")
    keys = [DOWN * 3 + " " + DOWN * 4 + " ", '/tmp, ~/a "b"', DOWN, "y", "y"]
    answer(child, PROMPTS, dict(zip(PROMPTS[1:], keys, strict=False)))
    assert finish(child) == 0
    assert "The guards fire" in child.before and "git add .claude/settings.json" in child.before
    policy = tomllib.loads(box.policy.read_text())
    assert "install" not in policy["guards"] and "infra" in policy["guards"]
    assert policy["rm"]["allow_paths"] == ["/tmp", '~/a "b"']
    assert policy["rules"] == {"gh-merge.merge": "ask", "git.push-default": "ask"}
    assert "Read(.env)" in json.loads(box.settings.read_text())["permissions"]["deny"]

    before = snapshot(box.home)
    child = box.terminal("init")
    answer(child, PROMPTS[:-1])
    assert finish(child) == 0
    assert snapshot(box.home) == before


@pytest.mark.parametrize("answered", range(len(PROMPTS)))
def test_ctrl_c_at_any_prompt_changes_nothing(box, answered):
    before = snapshot(box.home)
    child = box.terminal("init")
    answer(child, PROMPTS[:answered])
    child.expect_exact(PROMPTS[answered])
    child.sendintr()
    assert finish(child) == 130
    assert snapshot(box.home) == before


def test_a_change_made_while_the_wizard_is_open_is_not_overwritten(box):
    child = box.terminal("init")
    answer(child, PROMPTS[:-1])
    child.expect_exact("Write these changes")
    box.write({".claude/settings.json": '{"model": "mine"}'})
    child.send(ENTER)
    child.expect_exact("changed after it was read")
    answer(child, PROMPTS[-1:])
    assert finish(child) == 0
    assert json.loads(box.settings.read_text()).keys() == {"model", "hooks"}


def test_the_wizard_offers_a_replay(box, transcript):
    transcript(["gh pr merge 1", "ls"])
    child = box.terminal("init")
    answer(child, [*PROMPTS[:-1], "history"])
    child.expect_exact("1 of 2 calls")
    answer(child, PROMPTS[-1:], {PROMPTS[-1]: "n"})
    assert finish(child) == 1
    assert not box.settings.exists()
