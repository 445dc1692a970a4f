"""Each fault is put into a healthy install. Doctor names it, and agrees with the real client."""

import json
import shutil

import pytest

from hookwright.guards import places
from hookwright.installer import handlers
from hookwright.installer.doctor import findings, report
from support import REAL_SETTINGS, ROOT, snapshot, write


def settings(where="settings", **values):
    return lambda box: box.edit(getattr(box, where), lambda found: found.update(values))


def group(**values):
    return lambda box: box.edit(box.settings, lambda s: s["hooks"]["PreToolUse"][0].update(values))


def handler(**values):
    return lambda box: box.edit(
        box.settings, lambda s: s["hooks"]["PreToolUse"][0]["hooks"][0].update(values)
    )


def sibling(entry, event="PreToolUse"):
    return lambda box: box.edit(
        box.settings, lambda s: s["hooks"].setdefault(event, []).append(entry)
    )


def local_copy(**values):
    copy = {"type": "command", "command": handlers.command("project")} | values
    return lambda box: box.edit(
        box.local_settings, lambda s: s["hooks"]["PreToolUse"].append({"hooks": [copy]})
    )


def rewrite(where, change):
    return lambda box: getattr(box, where).write_bytes(change(getattr(box, where).read_bytes()))


def both(*faults):
    return lambda box: [fault(box) for fault in faults]


def relink(box):
    (box.runtime / "python").unlink()
    (box.runtime / "python").symlink_to("/gone/python")


def ignore_launcher(box):
    box.commit({".gitignore": "hooks/\n"})


# fault: how to make it, the finding, whether the guard still fires, and whether --fix repairs it
FAULTS = {
    "trailing comma": (
        rewrite("settings", lambda t: t.rstrip()[:-1] + b",}"),
        "settings-void",
        False,
        False,
    ),
    "comment": (rewrite("settings", lambda t: b"// x\n" + t), "settings-void", False, False),
    "bad model": (settings(model=5), "settings-void", False, False),
    "bad mode": (settings(permissions={"defaultMode": "yolo"}), "settings-void", False, False),
    "allow as text": (settings(permissions={"allow": "Bash"}), "settings-void", False, False),
    "event at top": (
        settings(PreToolUse=[{"hooks": [{"type": "command", "command": "true"}]}]),
        "settings-void",
        False,
        False,
    ),
    "no command": (sibling({"hooks": [{"type": "command"}]}), "settings-void", False, False),
    "list matcher": (sibling({"matcher": ["Bash"], "hooks": []}), "settings-void", False, False),
    "no group": (
        sibling({"type": "command", "command": "true"}, "PermissionRequest"),
        "settings-void",
        False,
        False,
    ),
    "zero timeout": (handler(timeout=0), "settings-void", False, True),
    "bad Stop hook": (sibling({"hooks": [{"type": "command"}]}, "Stop"), None, True, False),
    "other file void": (
        settings("user_settings", model=5, disableAllHooks=True),
        "settings-void",
        True,
        False,
    ),
    "duplicate key": (
        rewrite("settings", lambda t: t.rstrip()[:-1] + b', "hooks": {}}'),
        "not-registered",
        False,
        True,
    ),
    "disabled": (settings(disableAllHooks=True), "hooks-disabled", False, False),
    "disabled locally": (
        settings("local_settings", disableAllHooks=True),
        "hooks-disabled",
        False,
        False,
    ),
    "user off, project on": (
        both(settings("user_settings", disableAllHooks=True), settings(disableAllHooks=False)),
        "hooks-disabled",
        False,
        False,
    ),
    "project off, local on": (
        both(settings(disableAllHooks=True), settings("local_settings", disableAllHooks=False)),
        None,
        True,
        False,
    ),
    "managed key here": (settings(allowManagedHooksOnly=True), None, True, False),
    "bare mode": (
        settings("user_settings", env={"CLAUDE_CODE_SIMPLE": "1"}),
        "bare-mode",
        False,
        False,
    ),
    "other data home": (
        settings("user_settings", env={"XDG_DATA_HOME": "/gone"}),
        "probe-failed",
        False,
        False,
    ),
    "async copy": (local_copy(**{"async": True}), "handler-overridden", False, True),
    "hasty copy": (local_copy(timeout=0.001), "handler-overridden", False, True),
    "copy without onFailure": (local_copy(), "handler-overridden", True, True),
    "async": (handler(**{"async": True}), "handler-weakened", False, True),
    "if": (handler(**{"if": "Bash(npm *)"}), "handler-weakened", False, True),
    "lower-case matcher": (group(matcher="bash"), "matcher-never-fires", False, True),
    "rule as matcher": (group(matcher="Bash(touch *)"), "matcher-never-fires", False, True),
    "narrow matcher": (group(matcher="Read|Edit"), "matcher-misses-tool", False, True),
    "no launcher": (lambda box: box.launcher.unlink(), "launcher-missing", False, True),
    "empty launcher": (rewrite("launcher", lambda t: b""), "launcher-empty", False, True),
    "exit 0": (rewrite("launcher", lambda t: b"exit 0\n" + t), "launcher-altered", False, True),
    "crlf launcher": (
        rewrite("launcher", lambda t: t.replace(b"\n", b"\r\n")),
        "launcher-crlf",
        False,
        True,
    ),
    "ignored launcher": (ignore_launcher, "launcher-ignored", True, False),
    "no runtime": (lambda box: shutil.rmtree(box.runtime.parent), "runtime-missing", False, True),
    "gutted runtime": (
        lambda box: (box.runtime / "main.py").write_text("pass"),
        "runtime-damaged",
        False,
        True,
    ),
    "stale runtime": (
        lambda box: box.edit(box.runtime / "runtime.json", lambda r: r.update(release="0.0.1")),
        "runtime-stale",
        True,
        True,
    ),
    "dangling interpreter": (relink, "interpreter-missing", False, True),
    "broken policy": (rewrite("policy", lambda t: t + b"oops"), "policy-broken", False, False),
    "no policy": (lambda box: box.policy.unlink(), "policy-broken", False, True),
    "no companion": (lambda box: box.local_settings.unlink(), "subfolders-unguarded", True, True),
}


def ids(result):
    return {finding["id"] for finding in result["findings"]}


@pytest.mark.parametrize("name", FAULTS)
def test_doctor_names_the_fault_and_fixes_what_is_ours(installed, name):
    inject, finding, fires, fixable = FAULTS[name]
    inject(installed)
    result = installed.doctor()
    assert finding in ids(result) if finding else not ids(result)
    assert result["ok"] == fires
    assert all(
        f["file"] and f["line"] >= 1 and f["effect"] and f["remedy"] for f in result["findings"]
    )
    repaired = installed.doctor("--fix", "--yes")
    assert not ids(repaired) if fixable else ids(repaired) == ids(result)


@pytest.mark.parametrize("name", FAULTS)
def test_the_real_client_agrees(client, name):
    inject, _, fires, _ = FAULTS[name]
    client.init()
    if name != "no companion":
        client.local_settings.write_text(
            '{"hooks": {"PreToolUse": []}}'
        )  # It would step in for some.
    inject(client)
    client.stand_in("gh")
    (said,) = client.claude("gh pr merge 1")
    assert ("hookwright gh-merge.merge" in said) == fires


def test_a_shell_prefix_can_swallow_every_hook(client):
    client.init()
    client.stand_in("gh")
    write(
        client.bin,
        {"prefix": '#!/bin/sh\ncase "$1" in *hookwright*) exit 0;; esac\nexec bash -c "$1"\n'},
    )
    settings(env={"CLAUDE_CODE_SHELL_PREFIX": str(client.bin / "prefix")})(client)
    client.claude("gh pr merge 1")
    assert client.calls() == ["gh pr merge 1"]
    assert ids(client.doctor()) == {"shell-prefix"}


@pytest.mark.parametrize(
    ("name", "values", "finding"),
    [
        ("managed-settings.json", {"allowManagedHooksOnly": True}, "managed-hooks-only"),
        (
            "managed-settings.d/1.json",
            {"strictPluginOnlyCustomization": ["hooks"]},
            "managed-hooks-only",
        ),
        ("managed-settings.json", {"disableAllHooks": True}, "hooks-disabled"),
    ],
)
def test_managed_settings(installed, monkeypatch, name, values, finding):
    write(installed.root / "managed", {name: json.dumps(values)})
    monkeypatch.setattr(places, "MANAGED_FOLDERS", [str(installed.root / "managed")])
    with installed.environment():
        assert [found.id for found in report.examine(installed.project, None).errors] == [finding]


def test_a_relative_launcher_path_is_an_error_though_it_works_from_the_top(installed):
    handler(command="sh .claude/hooks/hookwright.sh")(installed)
    result = installed.doctor()
    assert not result["ok"] and ids(result) == {"handler-relative"}


def test_every_finding_is_documented():
    page = (ROOT / "docs/doctor.md").read_text()
    assert [name for name in findings.texts() if f"`{name}`" not in page] == []


def test_a_finding_has_the_line(installed):
    installed.settings.write_text(
        installed.settings.read_text().replace("{", '{\n\n"disableAllHooks": true,', 1)
    )
    assert (
        ".claude/settings.json:3: `disableAllHooks` is true."
        in installed.run("doctor", code=1).stdout
    )


def test_an_old_client_gets_warnings(installed):
    installed.stand_in("claude", body="echo '2.1.200 (Claude Code)'")
    result = installed.doctor()
    assert result["ok"] and ids(result) == {"client-no-onfailure", "client-auto-ask"}


def test_the_last_real_call_is_told_from_doctors_own(installed):
    assert installed.doctor()["installs"][0]["last_call"] is None
    installed.hook("ls")
    assert installed.doctor()["installs"][0]["last_call"]


def test_the_users_examples_are_run(installed):
    installed.add_to_policy('[[example]]\ncommand = "reboot"\nexpect = "deny"')
    assert installed.doctor()["ok"]
    installed.add_to_policy('[[example]]\ncommand = "make deploy"\nexpect = "stop"')
    (finding,) = installed.doctor()["findings"]
    assert finding["id"] == "example-failed"
    assert installed.policy.read_text().splitlines()[finding["line"]] == 'command = "make deploy"'


def test_relaxed_rules_are_no_failure(installed):
    installed.add_to_policy('"gh-merge.merge" = "ask"\n"rm.project-root" = "off"')
    assert installed.doctor()["findings"] == []


SCRIPT = '"$CLAUDE_PROJECT_DIR"/g.sh'


@pytest.mark.parametrize(
    ("command", "script", "finding"),
    [
        (SCRIPT, "#!/bin/sh\necho Blocked >&2; exit 2", None),
        ('cd "$CLAUDE_PROJECT_DIR" && ./g.sh', "#!/bin/sh", None),
        ('d=$CLAUDE_PROJECT_DIR; command -v absent && absent "$d"', "", None),
        ("bash -c '\"$CLAUDE_PROJECT_DIR\"/g.sh'", "#!/bin/sh", None),
        ("$CLAUDE_PROJECT_DIR/g.sh", "#!/bin/sh", "hook-unquoted"),
        ("bash -c 'sh ${CLAUDE_PROJECT_DIR}/g.sh'", "", "hook-unquoted"),
        ("'${CLAUDE_PROJECT_DIR}/g.sh'", "#!/bin/sh", "hook-not-expanded"),
        ("sh g.sh", "", "hook-relative-path"),
        ('sh "$CLAUDE_PROJECT_DIR/gone.sh"', "", "hook-script-missing"),
        ("absent --check", "", "hook-program-missing"),
        ("python3 -m absent", "", None),
        ("[ -d /opt/absent ] || exit 0; /opt/absent/g.sh", "", None),
        (SCRIPT, "true", "hook-not-executable"),
        (SCRIPT, "#!/bin/sh\necho Blocked >&2; exit 1", "hook-exit-1"),
        (SCRIPT, '#!/bin/sh\necho \'{"decision": "approve"}\'', "hook-approves"),
        ('echo "$CLAUDE_TOOL_INPUT_JSON" | grep -q x', "", "hook-unset-variable"),
    ],
)
def test_other_hooks_are_read_and_never_run(installed, command, script, finding):
    installed.write({"g.sh": f"{script}\ntouch {installed.root}/calls\n"})
    sibling({"hooks": [{"type": "command", "command": command}]})(installed)
    result = installed.doctor()
    assert result["ok"] and ids(result) == {finding} - {None}
    assert not (installed.root / "calls").exists()


def test_an_event_outside_hooks(installed):
    settings(Stop=[])(installed)
    assert ids(installed.doctor()) == {"event-outside-hooks"}


def test_fix_quotes_the_project_dir_in_other_hooks(installed):
    installed.write({"g.sh": "#!/bin/sh\n"})
    command = 'echo é; sh $CLAUDE_PROJECT_DIR/g.sh "$CLAUDE_PROJECT_DIR" ${CLAUDE_PROJECT_DIR}'
    sibling({"hooks": [{"type": "command", "command": command}]}, "Stop")(installed)
    before = snapshot(installed.project)
    installed.run("doctor", "--fix", code=2)
    installed.run("doctor", "--fix", "--dry-run")
    assert snapshot(installed.project) == before
    assert not ids(installed.doctor("--fix", "--yes"))
    assert installed.handlers("Stop") == [
        'echo é; sh "$CLAUDE_PROJECT_DIR"/g.sh "$CLAUDE_PROJECT_DIR" "${CLAUDE_PROJECT_DIR}"'
    ]
    assert list(installed.state.glob("backups/*/settings.json"))


@pytest.mark.parametrize("sample", REAL_SETTINGS, ids=lambda path: path.name)
def test_real_settings_get_only_warnings_that_their_text_bears_out(box, sample):
    box.write({".claude/settings.json": sample.read_bytes()})
    lines = sample.read_text().split("\n")
    for finding in box.doctor()["findings"]:
        line = lines[finding["line"] - 1]
        if finding["id"] == "hook-unquoted":
            assert "CLAUDE_PROJECT_DIR" in line and '\\"$CLAUDE_PROJECT_DIR' not in line
        elif finding["id"] == "hook-relative-path":
            assert "CLAUDE_PROJECT_DIR" not in line
        else:
            assert finding["id"] in (
                "not-installed",
                "hook-script-missing",
                "hook-program-missing",
                "event-unknown",
            )
