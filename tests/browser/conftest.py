import os
from importlib.util import find_spec
from shutil import which

import pytest

from tests.support.server import Site


@pytest.fixture
def chromium():
    if not (find_spec("scrapy_playwright") and (which("chromium") or which("chromium-browser"))):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "needs scrapy-playwright, and chromium on PATH"
        )


@pytest.fixture
def site():
    with Site() as site:
        yield site
