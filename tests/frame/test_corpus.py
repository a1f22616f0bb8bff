from urllib.parse import urljoin

import pytest
from w3lib.html import get_base_url

from scrapy_templates import Frame
from tests.support.corpus import needs_corpus, pages_of

URL = "http://site.example/"


def rows(*cells):
    return Frame(["HTML", [["TABLE", [["HIT*", [["TR", list(cells)]]]]]]])


FRAMES = {
    "court-delctcompl": rows(["TD", [["A", "url", "case_name"]]], ["TD", "date"], ["TD", "docket"]),
    "court-calag": rows(
        ["TD", [["A", "url", "docket"]]],
        ["TD"],
        ["TD", [["DATA", "Official Citation:", "", "citation"]]],
        ["TD", "date"],
    ),
    "pcs-team-ranking": rows(
        ["TD", "rank"],
        ["TD"],
        ["TD"],
        ["TD", [["A", "team_url", "team_name"]]],
        ["TD", "class"],
        ["TD", "points"],
    ),
}


@needs_corpus
@pytest.mark.parametrize("site", FRAMES)
def test_real_tables_give_their_true_records(site):
    for text, page in pages_of(f"lists/{site}"):
        base = get_base_url(text, URL)
        true = [
            {
                key: urljoin(base, value) if value and key.endswith("url") else value
                for key, value in each.items()
            }
            for each in page["records"]
        ]
        assert FRAMES[site].extract(text, URL) == true
