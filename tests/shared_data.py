"""Other people's public test data, which lives outside the project."""

import os
from pathlib import Path

import pytest

SHARED = Path(os.environ.get("PYVM_SHARED", Path(__file__).parents[2] / "shared"))


def shared(relative):
    """The path of a shared file or folder. Skips the calling test, or module, without it."""
    path = SHARED / relative
    if not path.exists():
        pytest.skip(
            f"{path} is missing: docs/development.md says where to get it; set PYVM_SHARED",
            allow_module_level=True,
        )
    return path
