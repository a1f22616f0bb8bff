"""The paging clue that is suggested for a page asks for that page's next one."""

import json

import pytest
from scrapy.http import TextResponse

from scrapy_templates.clues.paging.suggestion import Suggestion, suggest_paging

ROWS = [{"id": 1, "cursor": "own"}, {"id": 2, "cursor": "own"}]
API = "https://shop.example/api"


def response(page, query=""):
    return TextResponse(
        API + query, body=page if isinstance(page, str) else json.dumps(page), encoding="utf-8"
    )


def script(data):
    return f'<script type="application/json">{json.dumps(data)}</script>'


@pytest.mark.parametrize(
    ("page", "query", "next_query", "is_guessed"),
    [
        ({"rows": ROWS, "next": "?p=2"}, "", "?p=2", False),
        ({"rows": ROWS, "total": 9}, "?offset=0", "?offset=2", False),
        ({"rows": ROWS, "total": 9, "skip": 0}, "", "?skip=2", True),
        ({"rows": ROWS, "meta": {"current_page": 1, "last_page": 4}}, "", "?page=2", True),
        ({"rows": ROWS, "page": 0, "nbPages": 4}, "", "?page=1", True),
        ({"rows": ROWS, "has_more": True}, "?pageNo=3", "?pageNo=4", False),
        ({"rows": ROWS, "next_page": 2}, "", "?page=2", True),
        ({"rows": ROWS, "nextPageToken": "b"}, "", "?pageToken=b", True),
        ({"rows": ROWS, "cursor": "a", "next_cursor": "b"}, "?start_cursor=a", "?start_cursor=b", False),
        (script({"props": {"list": {"rows": ROWS, "pageInfo": {"endCursor": "b"}}}}), "", "?after=b", True),
        ("<p>Page 1 of 12</p>", "", "?page=2", True),
        ("<p>Showing <b>1</b>–<b>2</b> of 1,340</p>", "?start=0", "?start=2", False),
        ('<div class="feed" data-next-cursor="b"></div>', "", "?cursor=b", True),
    ],
)
def test_the_suggested_clue_finds_the_next_page(page, query, next_query, is_guessed):
    suggestion = suggest_paging(response(page, query), len(ROWS))
    records = () if suggestion.kind == "Next" else (ROWS,)
    assert suggestion.clue().links(response(page, query), *records) == [API + next_query]
    assert suggestion.is_name_guessed is is_guessed


@pytest.mark.parametrize(
    ("page", "query"),
    [
        ({"rows": ROWS, "total": 2}, ""),
        ({"rows": ROWS, "total": 4}, "?offset=2"),
        ({"rows": ROWS, "page": 3, "total_pages": 3, "total": 42}, ""),
        ({"rows": ROWS, "pageInfo": {"endCursor": "b", "hasNextPage": False}}, ""),
        ({"rows": ROWS, "next_cursor": None}, ""),
        ({"rows": [{"total": 99}, {"total": 98}]}, ""),
        ("<p>Page 3 of 3</p>", ""),
        ("<p>Rated 4 of 5</p>" + script({"cursor": "pointer", "count": 50}), ""),
    ],
)
def test_a_page_that_shows_no_more_gets_none(page, query):
    assert suggest_paging(response(page, query), len(ROWS)) is None


def test_a_suggestion_has_named_fields():
    page = response({"rows": ROWS, "total": 9}, "?offset=0")
    assert suggest_paging(page, 2) == Suggestion("Increment", "offset", by="records", evidence="total")
