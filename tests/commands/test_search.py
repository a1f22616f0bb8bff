"""The command outside a project, on hand-written spiders."""

import json

from tests.support.processes import scrapy, write_files
from tests.support.server import Site

SPIDER = """
    import scrapy

    class Plain(scrapy.Spider):
        name = "{name}"
        custom_settings = dict(FEEDS={{"own.json": dict(format="json")}})

        async def start(self):
            yield scrapy.Request(self.site + "/{name}")

        def parse(self, response):
            yield from (dict(site=self.name, n=n) for n in range(50))
            yield scrapy.Request(response.url, dont_filter=True)
"""


def search(folder, *arguments):
    write_files(folder, {f"{name}.py": SPIDER.format(name=name) for name in ("one", "two", "gone")})
    quiet = ["-s", "TELNETCONSOLE_ENABLED=0", "-s", "REMOTE_CONTROL_ENABLED=0"]
    with Site({"/one": "1", "/two": "2"}) as site:
        return scrapy("templates", "search", *arguments, "-a", f"site={site.url('')}", *quiet, cwd=folder)


def test_the_limit_is_exact_and_ends_endless_sites(tmp_path):
    process = search(tmp_path, "one.py", "--limit", 3, "two.py", "-s", "TEMPLATE_WHERE=n >= `10`")
    items = [json.loads(line) for line in process.stdout.splitlines()]
    assert sorted(item["site"] for item in items) == ["one"] * 3 + ["two"] * 3
    assert all(item["n"] >= 10 for item in items)
    assert process.stderr.splitlines() == ["one: 3 results (the limit)", "two: 3 results (the limit)"]
    assert process.returncode == 0
    assert not (tmp_path / "own.json").exists()


def test_a_search_that_failed_leaves_the_last_feed(tmp_path):
    (tmp_path / "out.json").write_text("[1]")
    process = search(tmp_path, "gone.py", "-o", "out.json")
    assert process.returncode == 1
    assert "gone: failed: no results page was read" in process.stderr
    assert (tmp_path / "out.json").read_text() == "[1]"
