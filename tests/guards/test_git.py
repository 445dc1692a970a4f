import pytest

from support import snapshot


@pytest.mark.parametrize(
    ("command", "rule"),
    [
        ("git stash && git reset --hard", "pass"),
        ("git stash && git stash pop && git reset --hard", "git.discard"),
        ("git commit -am x && git checkout -- .", "pass"),
        ("git stash -u && git clean -fd", "pass"),
        ("git reset --har", "git.discard"),
        ("git merge spike && git branch -D spike", "pass"),
        ("git branch keep spike && git branch -D spike", "pass"),
        ("git branch --merged | xargs git branch -D", "pass"),
        ("git stash && git switch spike && git reset --hard main", "git.lost-commits"),
        ("git switch main && git push --force-with-lease", "git.default-branch"),
        ("git push --force-with-lease origin $(git branch --show-current)", "pass"),
        ("git commit -m -n", "pass"),
        ("git commit -anm x", "git.no-verify"),
        ("git clean -fdX build", "pass"),
        ("git clean -fdX api", "git.clean"),
        ('git -C "$DIR" reset --hard', "git.unknown-target"),
        ("git push origin main", "pass"),
    ],
)
def test_rule(shop, command, rule):
    assert shop.rule(command) == rule


def test_the_rule_on_plain_pushes_can_be_switched_on(shop):
    rules = '[rules]\n"git.push-default" = "ask"'
    assert shop.rule("git push origin HEAD:main", rules=rules) == "git.push-default"
    assert shop.rule("git push", rules=rules) == "pass"


@pytest.mark.parametrize(
    "landing", [("merge", "--squash", "topic"), ("cherry-pick", "topic~", "topic")]
)
def test_a_branch_whose_changes_have_landed_may_be_deleted(box, landing):
    box.commit({"a": "1\n"})
    box.git("switch", "-c", "topic")
    box.commit({"a": "2\n"})
    box.commit({"b": "3\n"})
    box.git("switch", "main")
    box.commit({"c": ""})
    assert box.rule("git branch -D topic") == "git.lost-commits"
    box.git(*landing)
    box.commit()
    box.commit({"a": "changed again\n"})
    assert box.rule("git branch -D topic") == "pass"


def test_a_worktree_is_asked_about_only_with_work_in_it(box):
    box.commit({"a": ""})
    box.git("worktree", "add", "../twin")
    assert box.rule("git worktree remove --force ../twin") == "pass"
    (box.project / "../twin/new").touch()
    assert box.rule("git worktree remove --force ../twin") == "git.worktree"


def test_asking_git_runs_none_of_the_repositorys_programs_and_changes_nothing(box):
    box.commit({"src/a": "1\n", "src/b": "2\n", ".gitattributes": "* filter=a=b diff=x\n"})
    box.git("switch", "-c", "topic")
    box.commit({"src/b": "3\n"})
    box.git("switch", "main")
    box.commit({"src/b": "4\n"})
    box.stand_in("spy")
    keys = (
        "core.fsmonitor core.pager filter.a=b.clean filter.a=b.process diff.external "
        "diff.x.textconv"
    )
    for key in keys.split():
        box.git("config", key, box.bin / "spy")
    box.write({"src/a": "9\n"})
    before = snapshot(box.project)
    assert box.rule("git reset --hard") == "git.discard"
    assert box.rule("rm -r src") == "rm.uncommitted"
    assert box.rule("git branch -D topic") == "git.lost-commits"
    assert box.rule("git add -A; git clean -fdx; git some-alias") == "pass"
    assert box.calls() == []
    assert snapshot(box.project) == before
