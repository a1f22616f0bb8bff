import json
from contextlib import closing
from types import SimpleNamespace

from scrapy.settings import Settings
from scrapy.spiderloader import SpiderLoader

from scrapy_templates.clues.links import Link
from scrapy_templates.clues.store import open_store
from scrapy_templates.clues.store.stored import Lease, Outcome, StoredClue
from scrapy_templates.commands.dispatch import dispatch

SPIDER = """
import scrapy
from scrapy_templates import Theme

class Books(scrapy.Spider):
    name = "books"
    custom_settings = {"TEMPLATE_CLUE_STORE": "own.sqlite"}
    THEMES = {"book": Theme(template="<h1>${title}</h1>")}
"""


def fill_store():
    with closing(open_store("own.sqlite", "books")) as store:
        urls = [f"http://127.0.0.1/{number}" for number in range(4)]
        themes = ["book", "book", "book", "author"]
        store.add(StoredClue(url, theme, url, Link(url)) for url, theme in zip(urls, themes, strict=True))
        lease = Lease("book", "worker", 20)
        one, other = store.take(lease, 2)
        store.finish(lease, [Outcome(one.ticket, "done"), Outcome(other.ticket, "failed")])


def test_clues_are_counted_retried_and_reset(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "books.py").write_text(SPIDER)
    process = SimpleNamespace(settings=Settings(), spider_loader=SpiderLoader(Settings()))

    def clues(*flags):
        assert dispatch(["clues", "books.py", *flags], process) == 0
        out, err = capsys.readouterr()
        rows = map(json.loads, out.splitlines())
        return {row.pop("theme"): {key: count for key, count in row.items() if count} for row in rows}, err

    assert 'holds no clues of "books"' in clues()[1]
    fill_store()
    author = {"author": {"to recognise": 1}}
    assert clues() == ({**author, "book": {"start": 1, "done": 1, "failed": 1}}, "")
    assert clues("--retry") == ({**author, "book": {"start": 2, "done": 1}}, "returned 1 clue to start\n")
    assert clues("--reset") == ({**author, "book": {"start": 3}}, "returned 1 clue to start\n")
