import pytest

from support import write


@pytest.mark.parametrize(
    ("command", "rule"),
    [
        ("ls && cd build; rm -rf *", "rm.project-root"),
        ("cd missing && ls; rm -rf *", "rm.project-root"),
        ("set -e; cd missing; rm -rf *", "pass"),
        ("cd missing || exit; rm -rf *", "pass"),
        ("mkdir -p out && cd out; rm -rf *", "pass"),
        ("git clone https://example.com/a/b.git\ncd b\nrm -rf .git", "pass"),
        ('if make; then D=build; else D=/opt; fi; rm -rf "$D"', "rm.outside-project"),
        ("D=build; sh -c 'rm -rf \"$D\"/*'", "rm.unknown-target"),
        ('D=; rm -rf "$D"/opt', "rm.outside-project"),
        ('rm -rf "$CLAUDE_PROJECT_DIR/build"', "rm.unknown-target"),
        ("ln -s ~/Documents link && rm -rf link/", "rm.outside-project"),
        ("find . -type f -delete", "rm.git-data"),
        ("find . -name .git -prune -o -name '*.o' -delete", "pass"),
        ("find .git -name '*.lock' -delete", "pass"),
        ("find -L . -name '*.txt' -delete", "rm.outside-project"),
        ("find . -type f | grep '[.]o$' | xargs rm", "pass"),
        ("ls | xargs rm -rf", "rm.project-root"),
        ("rsync -a --delete dist/ ./", "rm.git-data"),
        ("rm -f build/**/*.o log-$(date +%s).txt", "pass"),
        ('rm -rf /opt/app/"$X"', "rm.outside-project"),
        ('rm -rf ~/"$X"', "rm.unknown-target"),
        ('rm -rf /tmp/build-"$X"', "rm.unknown-target"),
        ('for f in *; do rm -rf "$f"; done', "rm.project-root"),
        ("rm .git/config", "rm.git-internals"),
        ("rm -rf vendor", "rm.nested-checkout"),
        ("mv src old && rm -rf old", "rm.uncommitted"),
        ("tail /tmp/not-ours.log; rm /tmp/not-ours.log", "rm.outside-project"),
        ("go build -o /tmp/not-there-yet && rm /tmp/not-there-yet", "pass"),
    ],
)
def test_rule(shop, command, rule):
    assert shop.rule(command) == rule


def test_a_wildcard_empties_even_a_small_project_and_names_do_not(box):
    assert box.rule("rm -rf *") == "rm.project-root"
    box.write({"build/a": ""})
    assert box.rule("rm -rf *") == "rm.project-root"
    box.write({"dist/a": ""})
    assert box.rule("rm -rf build dist") == "pass"
    assert (
        box.rule("find . -mindepth 1 -maxdepth 1 ! -name .git -exec rm -r {} +")
        == "rm.project-root"
    )


def test_a_worktree_is_part_of_the_project(box):
    box.commit({"a.txt": ""})
    box.git("worktree", "add", "../twin")
    assert box.rule("rm ../twin/a.txt") == "pass"
    assert box.rule("rm -rf ../twin") == "rm.nested-checkout"


def test_allow_paths_covers_what_is_below_and_not_the_folder_itself(box):
    write(box.home, {"scratch/a": "", "scratch-old/a": ""})
    rules = '[rm]\nallow_paths = ["~/scratch"]'
    assert box.rule("rm ~/scratch/a", rules=rules) == "pass"
    for command in ("rm -r ~/scratch", "rm ~/scratch-old/a", "rm ~/scratch/../scratch-old/a"):
        assert box.rule(command, rules=rules) == "rm.outside-project"


def test_a_script_on_disk_is_read_with_its_arguments(box):
    box.write({"run.sh": '#!/bin/sh\ncase "$1" in\nwipe) rm -rf ~/data;;\n*) make;;\nesac\n'})
    assert box.rule("./run.sh build") == "pass"
    assert "(In ./run.sh.)" in box.judge("./run.sh wipe").reason()


def test_temp_files_belong_to_the_session_that_first_named_them(installed):
    box, ours, theirs = installed, installed.temp / "ours", installed.temp / "theirs"
    theirs.touch()
    assert box.hook(f"make >{ours} && cat {theirs}", session_id="one")[0] == "pass"
    ours.touch()
    assert box.hook(f"rm {ours}", session_id="one")[0] == "pass"
    assert box.hook(f"rm {ours}", session_id="two")[0] == "deny"
    assert box.hook(f"rm {theirs}", session_id="one")[0] == "deny"


def test_a_refused_call_claims_no_temp_file(installed):
    path = installed.temp / "file"
    assert installed.hook(f"touch {path}; reboot", session_id="one")[0] == "deny"
    path.touch()
    assert installed.hook(f"rm {path}", session_id="one")[0] == "deny"


def test_moving_something_to_temp_does_not_make_it_scratch(installed):
    box, parked = installed, installed.temp / "parked"
    write(box.home, {"Documents/a": ""})
    assert box.hook(f"mv ~/Documents {parked}", session_id="one")[0] == "pass"
    (box.home / "Documents").rename(parked)
    assert box.hook(f"rm -rf {parked}", session_id="one")[0] == "deny"


def test_the_home_folder_is_not_a_project(box):
    box.init("--scope", "user")
    write(box.home, {"Documents/a": ""})
    started_at_home = {"CLAUDE_PROJECT_DIR": str(box.home)}
    assert box.hook("rm -rf ~/Documents", env=started_at_home)[0] == "deny"
    assert box.hook("rm -rf build", env=started_at_home)[0] == "pass"


def test_in_a_script_on_disk_only_what_is_certain_counts(box):
    box.write(
        {"run.sh": '#!/bin/sh\ntrap \'rm -rf "$WORK"\' EXIT\nrm -rf "$OUT"\nnpm i left-pad\n'}
    )
    assert box.rule("./run.sh") == box.rule(". ./run.sh") == "pass"


def test_a_script_is_read_as_far_as_the_shell_would_get(box):
    launcher = "#!/bin/sh\n{}\n'''exec' 'my env/python' \"$0\" \"$@\"\n' '''\nsys.exit(main())\n"
    box.write({"tool": launcher.format(""), "bad": launcher.format("rm -r /opt/a")})
    box.write({"broken": "#!/bin/sh\nls || exit\nsys.exit(main())\n"})
    assert box.rule("./tool --version") == "pass"
    assert box.rule("./bad") == "rm.outside-project"
    assert box.rule("./broken") == "core.unparsed"


def test_scripts_that_set_up_a_shell_are_no_obstacle(box):
    activate = 'if [ "$Z" ]; then P="${(%):-%x}"; else P="${.sh.file}"; fi\nexport OUT=/opt/a\n'
    box.write({".venv/bin/activate": activate})
    write(box.home, {".zshrc": "for plugin ($plugins); do load $plugin; done\n"})
    assert box.rule("source ~/.zshrc && source .venv/bin/activate && pytest") == "pass"
    assert box.rule("source .venv/bin/activate && rm -r $OUT") == "rm.outside-project"
