import codecs

import pytest

from hookwright.guards import catalogue
from hookwright.guards.policy import Policy
from hookwright.guards.policy_file import PolicyError
from support import ROOT

CUSTOM = """
[[custom]]
id = "prod"
program = "deployctl"
subcommand = ["app release", "rollback"]
options = ["--env=prod*", "-p"]
unless = "--plan"
verdict = "deny"
reason = "Use the pipeline."
"""


@pytest.mark.parametrize(
    ("command", "verdict"),
    [
        ("deployctl app release --env=production", "deny"),
        ("sudo bash -c 'deployctl --region eu rollback --env prod'", "deny"),
        ("deployctl -v app release -fp", "deny"),
        ('deployctl app "$VERB" -p', "ask"),
        ("deployctl app release --env staging", "pass"),
        ("deployctl app release -p --plan", "pass"),
        ("deployctl logs rollback -p", "pass"),
        ("deployctl rollback -p --help", "pass"),
        ("echo deployctl rollback -p", "pass"),
    ],
)
def test_a_rule_of_ones_own(box, command, verdict):
    decision = box.judge(command, rules=CUSTOM)
    assert decision.verdict == verdict
    assert verdict == "pass" or "Use the pipeline." in decision.reason()


@pytest.mark.parametrize("key", ['"gh-merge.merge"', "gh-merge.merge"])
@pytest.mark.parametrize(
    ("setting", "verdict"), [("ask", "ask"), ("off", "pass"), ("deny", "deny")]
)
def test_a_rule_can_be_set(box, key, setting, verdict):
    assert box.judge("gh pr merge", rules=f'[rules]\n{key} = "{setting}"').verdict == verdict


def test_a_rule_about_unknown_values_can_deny(box):
    rules = '[rules]\n"rm.unknown-target" = "deny"'
    assert box.judge('rm -r "$X"', rules=rules).verdict == "deny"


def test_a_guard_that_is_not_listed_is_off(box):
    assert box.rule("gh pr merge; cat .env", rules='guards = ["rm"]') == "pass"


@pytest.mark.parametrize(
    ("text", "line", "advice"),
    [
        ('guards = [\n"rm",\n"secret"]', 4, "Did you mean `secrets`?"),
        ("[rm]\n# allow_path\nallow_path = []", 4, "Did you mean `allow_paths`?"),
        ("[rm]\nallow_paths = [1]", 3, "list of texts"),
        ('[rules]\n"git.noverify" = "off"', 3, "Did you mean `git.no-verify`?"),
        ('[rules]\n"git.stash" = "allow"', 3, "deny, ask, off"),
        ('[rules]\n"core.error" = "off"', 3, "cannot be off"),
        ("from_the_future = 1", 2, "unknown key"),
        ("guards = [\n[rm", 3, "not valid TOML"),
        (CUSTOM + CUSTOM.replace("prod", "other").replace("unless", "unles"), 17, "`unless`?"),
        (CUSTOM.replace('"deployctl"', '"git push"'), 5, "`subcommand`"),
        (CUSTOM + 'text = "("', 11, "regular expression"),
        ('[[example]]\ncommand = "ls"\nexpect = "passes"', 4, "Did you mean `pass`?"),
    ],
)
def test_a_mistake_gets_its_line_and_advice(text, line, advice):
    with pytest.raises(PolicyError) as raised:
        Policy.parse(f"version = 1\n{text}".encode())
    assert raised.value.line == line
    assert advice in str(raised.value)


def test_bom_and_crlf_are_read():
    source = codecs.BOM_UTF8 + b'version = 1\r\n\tguards = ["rm"]'
    assert Policy.parse(source).guards == ["rm"]


def test_every_rule_is_documented_and_every_documented_policy_is_valid():
    manual = "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    assert [rule for rule in catalogue.rules() if f"`{rule}`" not in manual] == []
    page = (ROOT / "docs/policy.md").read_text()
    for block in page.split("```toml\n")[1:]:
        text = block.partition("```")[0]
        assert Policy.parse(
            (text if "version =" in text else f"version = 1\n{text}").encode()
        ).guards
