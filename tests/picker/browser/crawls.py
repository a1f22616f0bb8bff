"""Runs a spider that the picker has saved."""

from tests.support.processes import crawl


def crawled(project, spider, by=None):
    """The items of a crawl that complained of nothing, in their own order or sorted by a field."""
    result = crawl("crawl", spider, cwd=project)
    assert (result.status, result.complaints) == (0, []), result.log
    return sorted(result.items, key=lambda item: item[by]) if by else result.items
