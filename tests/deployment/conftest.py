import pytest

from demo_site import serve


@pytest.fixture(scope="module")
def site():
    with serve() as origin:
        yield origin
