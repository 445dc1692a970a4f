import pytest
from hypothesis import HealthCheck, Phase, settings

from hookwright.installer import runtime
from support import CLAUDE, FUZZ_EXAMPLES, Sandbox, furnish

settings.register_profile(
    "hookwright",
    max_examples=FUZZ_EXAMPLES or 200,
    derandomize=True,
    database=None,
    phases=[Phase.generate],  # Shrinking commands that really run can take minutes.
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("hookwright")
runtime.use_own_programs()


@pytest.fixture
def box(tmp_path):
    return Sandbox(tmp_path)


@pytest.fixture
def installed(box):
    box.init()
    return box


@pytest.fixture
def client(box):
    """A sandbox with the real Claude Code on its PATH."""
    if not CLAUDE.exists():
        pytest.skip("no Claude Code: npm install --prefix .client @anthropic-ai/claude-code")
    return box.with_client()


@pytest.fixture(scope="session")
def shops(tmp_path_factory):
    """Furnished projects, shared between tests that only judge."""
    return {
        kind: furnish(Sandbox(tmp_path_factory.mktemp(kind), name), dirty=kind == "dirty")
        for kind, name in (("dirty", "Client App"), ("clean", "Client App"), ("plain", "shop"))
    }


@pytest.fixture(scope="session")
def shop(shops):
    return shops["dirty"]
