import json
import shutil
import stat
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from hookwright.installer import handlers
from support import REAL_SETTINGS, UNPRIVILEGED, snapshot, write

THEIRS = {"type": "command", "command": "./hookwright.sh.d/mine.sh"}
USUAL = json.dumps({"model": "x", "hooks": {"PreToolUse": [{"hooks": [THEIRS]}]}}, indent=2) + "\n"
LAYOUTS = {
    "empty object": b"{}",
    "empty file": b"",
    "empty lists": b'{ "hooks": {"PreToolUse": [ ]}, "permissions": {"deny": []} }',
    "bom": USUAL.encode("utf-8-sig"),
    "utf-16": USUAL.encode("utf-16"),
    "crlf": USUAL.replace("\n", "\r\n").encode(),
    "tabs": USUAL.replace("  ", "\t").strip().encode(),
    "one line": json.dumps(json.loads(USUAL)).encode(),
}
SAMPLES = {path.name: path.read_bytes() for path in REAL_SETTINGS}


def ours(path, role="project"):
    groups = json.loads(path.read_bytes())["hooks"]["PreToolUse"]
    return [h for group in groups for h in group["hooks"] if handlers.role_of(h) == role]


@pytest.mark.parametrize("name", LAYOUTS | SAMPLES)
def test_init_then_uninstall_gives_back_the_same_bytes(box, name):
    box.write({".claude/settings.json": (LAYOUTS | SAMPLES)[name]})
    before = snapshot(box.project)
    box.init("--deny-rules", "--guard", "secrets", "--guard", "notify")
    assert len(ours(box.settings)) == 1
    box.run("uninstall", "--yes")
    assert snapshot(box.project) == before


@pytest.mark.parametrize("scope", ["project", "local", "user"])
def test_each_scope_guards_repeats_without_change_and_leaves_no_trace(box, scope):
    before = snapshot(box.project)
    box.init("--scope", scope)
    assert box.hook("gh pr merge")[0] == "deny"
    assert box.run("check", "--scope", scope, "gh pr merge", code=1)
    if scope != "project":
        assert box.git("status", "--porcelain") == ""
    installed = snapshot(box.home)
    box.init("--scope", scope)
    assert snapshot(box.home) == installed
    box.run("uninstall", "--yes", "--purge", "--scope", scope)
    assert snapshot(box.project) == before
    assert not box.user_settings.parent.exists() and not box.runtime.parent.exists()


def test_project_and_local_scopes_share_a_file_and_part_cleanly(box):
    before = snapshot(box.project)
    box.init("--guard", "rm")
    box.init("--guard", "git", "--scope", "local")
    box.run("uninstall", "--yes", "--scope", "project")
    assert (box.hook("rm /opt/a")[0], box.hook("git push -f")[0]) == ("pass", "deny")
    assert box.git("status", "--porcelain") == ""
    box.run("uninstall", "--yes")
    assert snapshot(box.project) == before


def test_user_scope_honours_claude_config_dir(box):
    env = {"CLAUDE_CONFIG_DIR": str(box.home / "other config")}
    box.init("--scope", "user", env=env)
    assert ours(box.home / "other config/settings.json", "user")
    assert not box.user_settings.exists()


def test_a_projects_policy_cannot_loosen_the_users(installed):
    installed.init("--scope", "user")
    installed.add_to_policy('"gh-merge.merge" = "off"')
    assert installed.hook("gh pr merge")[0] == "deny"
    installed.run("check", "gh pr merge", code=1)


def test_the_home_folder_as_project_leaves_user_settings_alone(box):
    write(box.home, {".claude/settings.json": USUAL})
    assert "--scope user" in box.init(cwd=box.home, code=2).text
    box.init("--scope", "user")
    box.run("uninstall", "--yes", cwd=box.home)
    assert ours(box.user_settings, "user")


def test_committed_files_hold_no_path_of_this_machine_and_a_moved_project_works(installed):
    box = installed
    assert not any(
        str(box.root) in path.read_text()
        for path in box.settings.parent.rglob("*")
        if path.is_file()
    )
    moved = box.project.rename(box.home / "moved")
    box.run("doctor", cwd=moved)
    box.run("uninstall", "--yes", cwd=moved)
    assert [path.name for path in moved.iterdir()] == [".git"]


def test_what_the_user_changed_in_between_stays(installed):
    box = installed
    box.edit(box.settings, lambda s: s["hooks"]["PreToolUse"][0]["hooks"].append(THEIRS))
    box.edit(box.local_settings, lambda s: s.update(model="x"))
    box.add_to_policy("# mine")
    said = box.run("uninstall", "--yes").stdout
    assert json.loads(box.settings.read_text())["hooks"]["PreToolUse"][0]["hooks"] == [THEIRS]
    assert json.loads(box.local_settings.read_text()) == {"model": "x"}
    (copy,) = box.state.glob("backups/*/hookwright.toml")
    assert "# mine" in copy.read_text() and str(copy) in said
    assert stat.S_IMODE(copy.stat().st_mode) == 0o600
    assert stat.S_IMODE(box.state.stat().st_mode) == 0o700


def test_duplicates_and_older_forms_become_one_entry(box):
    old = [
        "sh $CLAUDE_PROJECT_DIR/.claude/hooks/hookwright.sh",
        '"${CLAUDE_PROJECT_DIR}"/.claude/hooks/hookwright.sh',
    ]
    similar = [
        {"type": "command", "command": c}
        for c in (old[0] + ".bak", old[0] + " && mine", "tools/hookwright.sh")
    ]
    groups = [
        {"matcher": "Bash", "hooks": [{"type": "command", "command": c}, *similar]} for c in old
    ]
    box.write({".claude/settings.json": json.dumps({"hooks": {"PreToolUse": groups}})})
    box.init()
    after = json.loads(box.settings.read_text())["hooks"]["PreToolUse"]
    assert after == [{"matcher": "Bash", "hooks": similar}] * 2 + [
        handlers.wanted_groups("project", ["rm"])["PreToolUse"]
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n  // why\n  "a": 1\n}', "line 2, column 3: JSON allows no comments"),
        ('{"a": 1,\n}', "no trailing comma"),
        ('{"env": {"KEY": "hush', "line 1, column 17: the file is cut off"),
        ("\n[]", "line 2, column 1: the top level must be an object"),
        ('{"a": NaN}', "line 1, column 7"),
        ('{"hooks": []}', "line 1, column 11: `hooks` must be an object"),
    ],
)
def test_a_broken_file_is_refused(box, text, message):
    box.write({".claude/settings.json": text})
    before = snapshot(box.home)
    said = box.init(code=1).text
    assert message in said and "ignores such a file altogether" in said and "hush" not in said
    assert snapshot(box.home) == before


def test_a_file_that_the_client_would_void_gets_the_install_and_the_reason(box):
    box.write({".claude/settings.json": '{"model": 5}'})
    assert "`model` must be text" in box.init(code=1).text
    assert ours(box.settings)


def test_no_output_shows_values_under_env(box):
    box.write(
        {
            ".claude/settings.json": (
                '{"env": {"REGION": "hush"}, "mcpServers": {"a": {"env": {"B": "hush"}}}}'
            )
        }
    )
    for args in (
        ["init", "--dry-run"],
        ["init", "--yes"],
        ["doctor", "--json"],
        ["uninstall", "--yes"],
    ):
        assert "hush" not in box.run(*args).text


def test_a_symlink_is_followed_and_the_mode_is_kept(box):
    target = box.home / "dotfiles/settings.json"
    write(target.parent, {target.name: USUAL})
    target.chmod(0o640)
    box.settings.parent.mkdir()
    box.settings.symlink_to(target)
    box.init()
    assert box.settings.is_symlink() and ours(target)
    assert stat.S_IMODE(target.stat().st_mode) == 0o640


@pytest.mark.parametrize("command", ["init", "uninstall"])
def test_a_read_only_folder_leaves_all_files_as_they_were(box, command):
    box.write({".claude/settings.json": USUAL, ".claude/hooks/mine.sh": ""})
    if command == "uninstall":
        box.init()
    box.launcher.parent.chmod(0o555)
    before = snapshot(box.project)
    assert "Permission denied" in box.run(command, "--yes", before=UNPRIVILEGED, code=1).text
    assert snapshot(box.project) == before


def test_a_full_disk_leaves_all_files_as_they_were(box):
    box.write({".claude/settings.json": USUAL})
    before = snapshot(box.project)
    for blocks in (0, 2, 100):
        box.init(before=["sh", "-c", f'ulimit -f {blocks}; exec "$@"', "-"], code=1)
        assert snapshot(box.project) == before


KILLED = """
import os, sys
from hookwright.installer.cli import main
left = int(sys.argv.pop(1))
def audit(event, args):
    global left
    if event in ("os.rename", "os.remove", "os.mkdir", "os.rmdir"):
        if "/share/" not in str(args[0]) and (left := left - 1) < 0:
            os._exit(99)
sys.addaudithook(audit)
main()
"""


@pytest.mark.parametrize("command", ["init", "uninstall"])
def test_killed_at_each_write_a_second_run_finishes(box, command):
    box.write({".claude/settings.json": USUAL})
    clean, old = snapshot(box.project), box.settings.read_bytes()
    box.init()
    installed, new = snapshot(box.project), box.settings.read_bytes()
    for step in range(99):
        box.run("uninstall" if command == "init" else "init", "--yes")
        assert snapshot(box.project) == (clean if command == "init" else installed)
        code = box.execute([sys.executable, "-c", KILLED, step, command, "--yes"]).returncode
        assert box.settings.read_bytes() in (old, new)
        box.run(command, "--yes")
        assert snapshot(box.project) == (installed if command == "init" else clean)
        if code != 99:
            break
    assert code == 0 and step > 5


def test_two_inits_at_once_both_take_effect(box):
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda name: box.init("--guard", name), ["rm", "git"]))
    assert len(ours(box.settings)) == 1
    assert sorted(box.doctor()["installs"][0]["guards"]) == ["git", "rm", "tamper"]


@pytest.mark.parametrize("last", ["", "# mixed line ends\n"])
def test_guards_are_added_and_removed_by_name_keeping_the_policys_comments(box, last):
    box.init("--guard", "rm")
    text = (
        '\ufeffversion = 1\r\nguards = [\r\n  "rm", # mine\r\n  "tamper",\r\n] # all\r\n'.encode()
    )
    text += last.encode()
    box.policy.write_bytes(text)
    box.init("--guard", "infra")
    assert box.hook("terraform destroy")[0] == "ask"
    box.run("uninstall", "infra", "--yes")
    assert box.policy.read_bytes() == text
    box.run("uninstall", "rm", "--yes")
    assert not box.settings.parent.exists()


def test_deny_rules_go_first_and_only_ours_are_removed_even_in_a_clone(box):
    box.write({".claude/settings.json": '{"permissions": {"deny": ["Read(.env)", "WebFetch"]}}'})
    box.init("--deny-rules")
    rules = json.loads(box.settings.read_text())["permissions"]["deny"]
    assert rules == [
        "Bash(gh pr merge *)",
        "Read(.env.*)",
        "Read(!.env.example)",
        "Read(!.env/)",
        "Read(.env)",
        "WebFetch",
    ]
    box.run("uninstall", "gh-merge", "--yes")
    assert json.loads(box.settings.read_text())["permissions"]["deny"] == rules[1:]
    shutil.rmtree(box.state)
    box.run("uninstall", "--yes")
    assert box.settings.read_text() == '{"permissions": {"deny": ["Read(.env)", "WebFetch"]}}'


def test_usage_errors_and_dry_runs_write_nothing(box):
    before = snapshot(box.home)
    assert "no terminal" in box.run("init", code=2).text
    assert "Did you mean `secrets`?" in box.init("--guard", "secret", code=2).text
    assert "+++" not in box.run("init", "--dry-run").text
    box.run("uninstall", "--yes")
    box.run("doctor", code=1)
    box.run("check", "ls", "--project", "missing", code=2)
    assert snapshot(box.home) == before


def test_commands_work_from_a_subfolder_or_on_a_named_project(box):
    box.write({"src/deep/a": ""})
    box.init(cwd=box.project / "src/deep")
    assert ours(box.settings)
    box.run("doctor", "--project", box.project, cwd=box.home)


def test_a_teammate_is_asked_until_setup_which_changes_no_committed_file(installed):
    box = installed
    box.commit()
    box.git("clean", "-fdx")
    shutil.rmtree(box.home / ".local")
    verdict, reason = box.hook("ls")
    assert verdict == "ask" and "hookwright setup" in reason
    box.run("setup")
    assert (box.hook("ls")[0], box.hook("gh pr merge")[0]) == ("pass", "deny")
    assert box.git("status", "--porcelain") == ""
    assert box.doctor()["findings"] == []


def test_setup_never_downgrades_silently(installed):
    record = installed.runtime / "runtime.json"
    installed.edit(record, lambda values: values.update(release="99.0"))
    assert "--downgrade" in installed.run("setup", code=1).text
    installed.init()
    assert "99.0" in record.read_text()
    installed.run("setup", "--downgrade")
    assert "99.0" not in record.read_text()


def test_data_and_state_may_share_a_folder(box):
    box.env |= dict.fromkeys(("XDG_DATA_HOME", "XDG_STATE_HOME"), str(box.home / "xdg"))
    box.init()
    box.run("uninstall", "--yes", "--purge")
    assert list(box.home.glob("xdg/hookwright/backups/*/hookwright.toml"))
    assert not list(box.home.glob("xdg/hookwright/runtime*"))


def test_someone_elses_broken_local_settings_do_not_hold_up_uninstall(installed):
    installed.local_settings.write_text("{,}")
    installed.run("uninstall", "--yes")
    assert [path.name for path in installed.settings.parent.iterdir()] == ["settings.local.json"]
