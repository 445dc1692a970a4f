"""No text makes the reader crash. HOOKWRIGHT_FUZZ_EXAMPLES makes the run longer."""

import random
import re

from hookwright.guards import catalogue
from support import FUZZ_EXAMPLES, load_cases

FRAGMENTS = [
    *("; && || | & ( ) { } $( ` ' \" \\ < > >> <<< <( >( * ** ? [ ] ~ = # ! - "
"-- .. / . , : @ %").split(),
    *("$X ${X} ${X:-a} ${X[@]} ${X[1]} ${#X} ${!X} ${X/a/b} ${X:1:2} ${X%.*} ${(f)X} "
"${X:h} $@ $1 $_").split(),
    *("'' \"\" $'\\x41' $((i++)) {a,b} {1..3} X=1 X=(a) @(a|b) -c -e -n -f "
"-r -i -o {} -exec").split(),
    "\n", " ", "\0", "\ud800", "\U00104000", "é", "²", "<<E\n", "\nE\n",
]  # fmt: skip


def mutate(rng, seeds):
    tokens = re.findall(r"\s+|\w+|.", rng.choice(seeds), re.DOTALL)
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(tokens) + 1)
        other = rng.choice(seeds).split(" ")
        choices = (
            [],
            [rng.choice(FRAGMENTS)],
            [f" {rng.choice(FRAGMENTS)} "],
            [f" {rng.choice(other)} "],
        )
        tokens[at : at + rng.choice((0, 0, 1, 3, 99))] = rng.choice(choices)
    return "".join(tokens)


def test_mutated_commands_are_judged_without_a_crash(shop):
    rng = random.Random(1)
    seeds = [case["command"] for case in load_cases() if "command" in case]
    rules = f"guards = {list(catalogue.choices())}"
    crashes = []
    for _ in range(FUZZ_EXAMPLES or 1500):
        command = mutate(rng, seeds)
        decision = shop.judge(command, rules=rules)
        reason = decision.reason("0")
        assert len(reason.split("\n")) <= 4
        details = [finding.detail for finding in decision.findings if finding.rule == "core.error"]
        crashes += [(command, detail) for detail in details if detail.endswith("Error.")]
    assert crashes == []
