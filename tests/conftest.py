import gc
import sys

import pytest


@pytest.fixture(autouse=True)
def _usual_recursion_limit():
    """Importing a peer EVM raises the limit so far that deeply nested JSON would crash Python."""
    sys.setrecursionlimit(1_000)


def pytest_collection_finish():
    """A session collects at each load, which would go through all that the tests import."""
    gc.freeze()
