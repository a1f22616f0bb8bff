"""How far the structure of rows and list items lets a step go."""

from ..markup import Page, Token, name_of, tags_named

_HOLDERS = tags_named("li", "tr", "article")
_ROW = tags_named("td", "th", "tr", "table", "tbody", "thead", "tfoot")
_LIST = tags_named("dt", "dd", "dl")


def start_of_holder(page: Page, start: int, place: int) -> int:
    """Where the first li, tr or article opens that holds ``place``; or else ``place`` itself."""
    while tag := page.document.find(_HOLDERS, start, place):
        start = tag.end()
        if not tag["closing"]:
            end = page.elements.end(name_of(tag), tag, page.document.size)
            if end is None or end[0] > place:
                return tag.start()
            start = end[1]
    return place


def next_cell(page: Page, name: str, start: int, limit: int) -> Token | None:
    """The very next cell of this name in the row, or in the list of definitions, around ``start``."""
    in_row = name in ("td", "th")
    while tag := page.document.find(_ROW if in_row else _LIST, start, limit):
        found, start = name_of(tag), tag.end()
        if tag["closing"]:
            if found not in ("td", "th", "dt", "dd"):
                break
        elif found == name:
            return tag
        elif found in ("td", "th", "table", "dd") and (end := page.elements.end(found, tag, limit)):
            start = end[1]
        else:
            break
    return None
