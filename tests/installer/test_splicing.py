"""Any JSON object, in any layout, takes our handler and gives it back to the byte."""

import json
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from hookwright.installer import handlers
from hookwright.installer.settings import InvalidSettings, Settings

PATH = Path("settings.json")
GROUPS = handlers.wanted_groups("project", ["rm", "notify"])
space = st.sampled_from(["", "", " ", "\n", "\n  ", "\r\n\t", "\t", " \n\n    ", "\r"])
scalars = st.sampled_from(
    [
        "null",
        "true",
        "1.0",
        "-0",
        "1E400",
        "9" * 120,
        '""',
        r'"\u00e9\/\"}]"',
        '"日本語"',
        r'"\ud800"',
        '"hookwright.sh"',
    ]
)
keys = st.sampled_from(['"a"', '"env"', '"hooks "', '"matcher"', '""', r'"\\"', '"é"'])


def container(brackets, members):
    padded = st.tuples(space, members, space).map("".join)
    return st.builds(
        lambda items, gap: brackets[0] + (",".join(items) or gap) + brackets[1],
        st.lists(padded, max_size=3),
        space,
    )


def member(key, value):
    return st.tuples(key, space, st.just(":"), space, value).map("".join)


values = st.recursive(
    scalars,
    lambda inner: container("[]", inner) | container("{}", member(keys, inner)),
    max_leaves=4,
)
events = container(
    "{}", member(st.sampled_from(['"PreToolUse"', '"Stop"', '"Other"']), container("[]", values))
)
hooks = member(st.sampled_from(['"hooks"', r'"\u0068ooks"']), events)
documents = st.tuples(
    st.sampled_from(["", "\ufeff"]), space, container("{}", member(keys, values) | hooks), space
).map("".join)


@given(documents)
def test_round_trip(text):
    notes, original = {}, text.encode()
    settings = Settings(PATH, original, notes)
    handlers.register(settings, "project", GROUPS)
    installed = settings.data()

    expected = json.loads(original)
    for event, group in GROUPS.items():
        expected.setdefault("hooks", {}).setdefault(event, []).append(group)
    assert json.loads(installed) == expected

    settings = Settings(PATH, installed, notes)
    handlers.register(settings, "project", GROUPS)
    assert settings.data() == installed
    handlers.register(settings, "project", {})
    assert settings.data() == original


@given(documents, st.integers(0, 200), st.binary(max_size=3), st.integers(0, 3))
def test_damaged_text_is_refused_or_still_round_trips(text, at, junk, cut):
    original = text.encode()[:at] + junk + text.encode()[at + cut :]
    try:
        settings = Settings(PATH, original)
        handlers.register(settings, "project", GROUPS)
    except InvalidSettings as error:
        assert error.line >= 1 and error.column >= 1
    else:
        handlers.register(settings, "project", {})
        assert settings.data() == original
