"""Real crawls: frames, their hit types, and bogus hits."""

import csv

from scrapy.http import HtmlResponse

from scrapy_templates import Frame
from tests.support.processes import run_spider, write_files


def table(*rows, more=""):
    cells = ("".join(f"<td>{cell}" for cell in row.split()) for row in rows)
    return f"<table>{''.join(f'<tr>{row}' for row in cells)}</table>{more}"


def test_bogus_hits_are_dropped_on_every_page_though_a_middleware_copies_the_items(site, tmp_path):
    site.pages = {
        "/": table("ad 0", "a 1", "b 2", "sum 3", more='of 1,004 jobs <a href="?p=2">Next</a>'),
        "/?p=2": table("ad 0", "c 3", "sum 3", more='of 1,004 jobs <a href="?p=3">Next</a>'),
        "/?p=3": table("ad 0", more='<a href="?p=4">Next</a>'),
        "/?p=4": table("ad 0", "d 4", "sum 4"),
        "/plain": table("Name Pay", "e 5"),
    }
    source = f"""
        import copy
        from dataclasses import dataclass
        import scrapy
        from scrapy_templates import Theme

        @dataclass(frozen=True)
        class Job:
            name: str
            pay: int

        class Copier:
            async def process_spider_output(self, response, result, spider=None):
                async for output in result:
                    yield output if isinstance(output, scrapy.Request) else copy.deepcopy(output)

        class OnlyJobs:
            def process_item(self, item, spider=None):
                assert isinstance(item, Job), item
                return item

        class Jobs(scrapy.Spider):
            name = "jobs"
            start_urls = {[site.url(), site.url("/plain")]}
            custom_settings = {{"SPIDER_MIDDLEWARES": {{Copier: 500}}, "ITEM_PIPELINES": {{OnlyJobs: 0}}}}
            ITEM = Job
            FRAME = ["HTML", [
                ["COUNT", r"of ([\\d,]+) jobs"],
                ["NEXT", "Next"],
                ["HIT*", [["TR", [["TD", "name"], ["TD", "pay|int"]]]]],
                ["BOGUS", 1],
            ]]
            ROW = "<tr><td>${{name}}</td><td>${{pay|int}}</td></tr>"
            THEMES = {{"plain": Theme(ROW, item=Job, bogus=1, match="/plain")}}
    """
    crawl = run_spider(tmp_path, source, args={"BOGUS": -1})
    assert sorted(crawl.items, key=str) == [{"name": name, "pay": pay} for pay, name in enumerate("abcde", 1)]
    [unmatched, complaint] = crawl.complaints
    assert "No records on" in unmatched
    assert "COUNT promised 1004 records" in complaint and complaint.endswith("gave 4")
    assert crawl.stats["item_dropped_count"] == 8
    assert crawl.theme_stats() == {
        "short_chains": 1,
        "pages": 4,
        "records": 4,
        "unmatched_pages": 1,
        "near_misses": 0,
        "errors": 0,
        "filled/name": 4,
        "filled/pay": 4,
        "count": 1004,
    }


def test_hits_of_different_shapes_all_keep_their_columns_in_a_csv_feed(site, tmp_path):
    site.pages = {"/": '<li>Cook</li><a href="/2">Next</a>', "/2": "<dt>Kitchens</dt>"}
    frame = """["HTML", [
        ["NEXT", "Next"], ["HIT*", "job", [["TAG", "li", "title"]]], ["HIT*", [["DT", "topic|shout"]]]
    ]]"""
    write_files(tmp_path, {"frames/jobs.json": frame})
    source = f"""
        import scrapy

        class Jobs(scrapy.Spider):
            name = "jobs"
            start_urls = [{site.url()!r}]
            custom_settings = {{"TEMPLATE_FILTERS": {{"shout": str.upper}}}}
            FRAME = "frames/jobs.json"
    """
    crawl = run_spider(tmp_path, source, flags=["-o", "jobs.csv"])
    assert list(csv.DictReader((tmp_path / "jobs.csv").read_text().splitlines())) == [
        {"title": "Cook", "type": "job", "topic": ""},
        {"title": "", "type": "", "topic": "KITCHENS"},
    ]
    assert crawl.complaints == []


def test_each_hit_becomes_its_own_type_and_a_failing_function_costs_little(site, tmp_path):
    site.pages = {"/": "<li>cook</li><dt>food</dt><dt>none</dt><dd>plain</dd>", "/bad": "<dd>boom</dd>"}
    source = f"""
        from dataclasses import dataclass
        import scrapy
        from itemloaders.processors import Compose
        from scrapy.loader import ItemLoader

        @dataclass
        class Job:
            title: str

        class Topic(scrapy.Item):
            label = scrapy.Field()

        class Titled(ItemLoader):
            default_output_processor = Compose("".join, str.title)

        def topic(name):
            return None if name == "None" else Topic(label=name)

        def fragile(value):
            return 1 / 0 if value == "boom" else value

        class Jobs(scrapy.Spider):
            name = "jobs"
            start_urls = {[site.url(), site.url("/bad")]}
            LOADER = Titled
            FRAME = ["HTML", [
                ["HIT*", Job, [["TAG", "li", "title"]]],
                ["HIT*", [["DT", "name"]], topic],
                ["HIT*", [["DD", "note", fragile]]],
            ]]
    """
    crawl = run_spider(tmp_path, source)
    assert crawl.items == [{"title": "Cook"}, {"label": "Food"}, {"note": "Plain"}]
    assert crawl.classes == ["Job", "Topic", "dict"]
    assert crawl.theme_stats()["errors"] == len(crawl.complaints) == 2
    assert "topic() returned None, which is not an item" in crawl.log
    assert f"Cannot extract from {site.url('/bad')}" in crawl.log
    assert "in fragile\n" in crawl.log


def test_a_value_refused_in_a_hit_that_the_attribute_drops_is_not_counted():
    frame = Frame(["HTML", [["HIT*", [["TR", [["TD", "pay|int"]]]]]]])
    response = HtmlResponse("https://jobs.example/", body=table("Pay", "1", "none").encode())
    assert [value for _, value, _ in frame.run(response, bogus=1).refusals] == ["none"]
