from pathlib import Path
from shutil import copytree

import pytest


@pytest.fixture(params=["e10778c"])
def release(request, tmp_path):
    """A copy of what that released commit stored."""
    return copytree(Path(__file__).parent / request.param, tmp_path / "release")
