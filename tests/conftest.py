import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support.engines import ENGINES, using

# On its first cookie, Scrapy would download the public suffix list.
os.environ["TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS"] = ""

settings.register_profile(
    "project",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("EXAMPLES", 300)),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("project")


@pytest.fixture(params=ENGINES)
def each_engine(request):
    """Run the test once on each engine."""
    with using(request.param):
        yield
