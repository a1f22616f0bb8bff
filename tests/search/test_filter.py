from datetime import date
from decimal import Decimal

import pytest
import scrapy
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem, NotConfigured
from scrapy.settings import Settings
from scrapy.statscollectors import MemoryStatsCollector

from scrapy_templates import Canonical, TemplatesError
from scrapy_templates.pipelines import FilterPipeline
from scrapy_templates.pipelines.expression import Expression

JOB = {"pay": Decimal("19.99"), "posted": date(2024, 3, 4), "city": "Oslo", "bonus": None, "zero": 0}


def pipeline(setting=None, priority="cmdline", **attributes):
    cls = type("Board", (scrapy.Spider,), {"name": "board", "CANONICAL": Canonical(dict), **attributes})
    crawler = Crawler(cls, Settings())
    crawler.settings.set("TEMPLATE_WHERE", setting, priority)
    crawler.spider, crawler.stats = cls(), MemoryStatsCollector(crawler)
    return FilterPipeline.from_crawler(crawler), crawler.stats


@pytest.mark.parametrize(
    ("source", "passes"),
    [
        ("pay == `19.99`", True),
        ("pay >= `100`", False),
        ("posted >= '2024-03-01' && contains(city, 'sl')", True),
        ("bonus != `null` && bonus > `1`", False),
        ("bonus > `1` || city == 'Oslo'", True),
        ("zero", True),
        ("not_null(bonus, `null`, city) == 'Oslo' && sum(`[1, 2.5]`) > abs(`-3`)", True),
        ("max_by([@], &pay).city == 'Oslo'", True),
    ],
)
def test_expressions(source, passes):
    assert Expression(source, JOB)(JOB) is passes


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("pay >= 50", "numbers go in backticks"),
        ("pay >=", "not a JMESPath expression"),
        (" ", "not a JMESPath expression"),
        ("contain(city, 'O')", 'did you mean "contains"'),
        ("contains(city)", r"contains\(\) takes 2 arguments, and has 1"),
        ("pay > `1` && length(city, city) > `1`", r"length\(\) takes 1 argument, and has 2"),
        ("not_null()", "at least 1 argument"),
        ("starts_with(city, `1`)", r"argument 2 of starts_with\(\) must be of the type string"),
        ("max_by(city, pay)", "such as &price"),
        ("pey > `1`", 'did you mean "pay"'),
        ('city == "Bergen"', 'no field "Bergen".*single quotes'),
    ],
)
def test_mistakes_in_expressions(source, words):
    with pytest.raises(TemplatesError, match=words):
        Expression(source, JOB)


def test_drops_are_counted_by_cause_and_only_doubts_are_loud():
    filter_, stats = pipeline("pay > `10`", WHERE=[lambda job: job["zero"] == 0, "city == 'Oslo'"])
    assert filter_.process_item(JOB) is JOB
    for change, level, words in [
        ({"city": "Rome"}, "DEBUG", "fails WHERE"),
        ({"zero": 1}, "DEBUG", "fails WHERE"),
        ({"pay": 5}, "DEBUG", "fails TEMPLATE_WHERE"),
        ({"pay": None}, "WARNING", "cannot compare None with 10"),
        ({"pay": "50"}, "WARNING", "cannot compare '50' with 10"),
    ]:
        with pytest.raises(DropItem, match=words) as drop:
            filter_.process_item({**JOB, **change})
        assert drop.value.log_level == level
    counts = {key.removeprefix("templates/filter/dropped/"): n for key, n in stats.get_stats().items()}
    assert counts == {"where": 2, "template_where": 1, "error": 2}


@pytest.mark.parametrize("where", [lambda job: job["zero"], lambda self, job: job["zero"]])
def test_where_is_a_function_or_a_method(where):
    with pytest.raises(DropItem, match="fails WHERE"):
        pipeline(WHERE=where)[0].process_item(JOB)


def test_other_spiders_are_filtered_only_on_request():
    with pytest.raises(NotConfigured):
        pipeline("bonus", "project", CANONICAL="theirs", WHERE="id = 5")
    with pytest.raises(DropItem, match="fails TEMPLATE_WHERE"):
        pipeline("bonus", CANONICAL=None)[0].process_item(JOB)


def test_the_setting_is_never_code():
    with pytest.raises(TemplatesError, match="TEMPLATE_WHERE: expected a JMESPath expression"):
        pipeline(len)
