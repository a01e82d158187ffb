import pytest

from tests.chain.node_server import serving
from tests.chain.sample_chain import sample_chain


@pytest.fixture(autouse=True)
def _own_surroundings(monkeypatch, tmp_path):
    monkeypatch.setenv("PYVM_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.delenv("ETH_RPC_URL", raising=False)


@pytest.fixture(scope="session")
def chain():
    with sample_chain() as made:
        yield made


@pytest.fixture
def node(chain):
    """The sample chain, with standard methods only."""
    with serving(chain.answer_standard) as server:
        yield server
