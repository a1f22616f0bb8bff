import pytest

from tests.picker.session.user import User, shop
from tests.support.server import Site


@pytest.fixture
def site():
    with Site(shop()) as site:
        yield site


@pytest.fixture
def user(site, tmp_path):
    """At the first page of the shop."""
    return User(tmp_path, site.url())


@pytest.fixture
def user_at(site, tmp_path):
    """Serves a page, and returns a user who has opened it."""

    def open_page(page, path="/other", **project):
        site.pages[path] = page
        return User(tmp_path, site.url(path), **project)

    return open_page
