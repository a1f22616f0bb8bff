import json

from parsel import Selector

from scrapy_templates import Template
from scrapy_templates.markup import Page
from scrapy_templates.report import Trial, render


def report_of(source, page):
    return Selector(render("name", source, [Trial(Template(source), "page", Page(page))]).decode())


def marked(part):
    return [(mark.attrib["title"], mark.css("::text").get()) for mark in part.css("mark")]


def test_a_json_response_is_a_tree_with_records_and_near_misses():
    report = report_of('{"cost": ${cost}}', '{"rows": [{"cost": 1.50}, {"was": 2}, {"cost": "<b>"}]}')
    assert marked(report.css(".data")) == [("cost", "1.50"), ("cost", '"<b>"')]
    assert report.css(".data [data-record]::attr(data-key)").getall() == ["0", "2"]
    assert report.css(".data [data-miss]::attr(data-key)").getall() == ["1"]
    assert not report.css("iframe")


def test_a_page_shows_the_data_that_gave_values_and_follows_ids():
    graph = [{"by": {"@id": "k"}}, {"@id": "k", "name": "Kim"}]
    page = f"<p a='[1]'></p><script type='application/ld+json'>{json.dumps(graph)}</script>"
    report = report_of('{"by": {"name": ${name}}}', page)
    assert report.css("[data-source] > summary b::text").getall() == ["A JSON script"]
    assert marked(report.css(".data")) == [("name", '"Kim"')]
    assert report.css("iframe")


def test_an_html_template_on_json_shows_the_markup():
    report = report_of("<li>${name}</li>", '{"html": "<li>Caf\\u00e9</li>"}')
    assert marked(Selector(report.css("iframe").attrib["srcdoc"])) == [("name", "Café")]


def test_huge_and_cyclic_data_is_cut_but_its_marks_show():
    members = [{"self": 0, "many": 1, "last": 3}, [2] * 50_000, {"up": 0}, {"sku": 4}, "K1"]
    report = report_of('{"sku": ${sku}}', f'<script id="__NUXT_DATA__">{json.dumps(members)}</script>')
    assert marked(report.css(".data")) == [("sku", '"K1"')]
    assert len(report.css("[data-key]")) < 100
    assert "and 49950 other members" in report.css(".data i::text").getall()


def test_a_mixed_template_marks_both_the_data_and_the_page():
    page = "<h1>Mug</h1><script>shop = {cost: 3}</script>"
    report = report_of('<h1>${name}</h1><anywhere>{"cost": ${cost}}</anywhere>', page)
    assert marked(report.css(".data")) == [("cost", "3")]
    assert marked(Selector(report.css("iframe").attrib["srcdoc"])) == [("name", "Mug")]
