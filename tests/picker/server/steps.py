"""What the picker's front end does, for tests that have no browser."""

import re

from tests.support.server import Reply

PICTURE = Reply(b"\x89PNG picture", content_type="image/png")


def style_sheet(css):
    return Reply(css, content_type="text/css")


def state_of(picker):
    return picker.get("api/state").json()["state"]


def shown_copy(picker):
    return picker.get(f"page/{state_of(picker)['page']['id']}")


def resources_in(answer):
    """The picker's URLs for the resources of a copy or a style sheet, in order."""
    return re.findall(r"http://localhost:\d+/[\w-]+/[\w-]+", answer.text)


def add_page(picker, site, path, markup):
    """Put a page on the site, load it, and return its resources' URLs."""
    site.pages[path] = f"<h1>Shop</h1>{markup}"
    answer = picker.post("api/add_url", {"url": site.url(path)}).json()
    assert "error" not in answer
    return resources_in(shown_copy(picker))
