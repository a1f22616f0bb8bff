from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

import attrs
import pydantic
import pytest
import scrapy
from itemadapter import ItemAdapter

from scrapy_templates import Canonical, TemplatesError
from scrapy_templates.canonical.fields import Origin
from scrapy_templates.canonical.mapper import Mapper
from scrapy_templates.filters import Refusals
from tests.support.processes import run_spider
from tests.support.server import Site


@dataclass(frozen=True)
class Job:
    title: str
    pay: Decimal | None = None
    source: str = ""
    extra: dict = field(default_factory=dict)


@attrs.frozen
class AttrsJob:
    title: str
    pay: Decimal
    source: str
    extra: dict


class ModelJob(pydantic.BaseModel):
    title: str
    pay: Decimal
    source: str
    extra: dict


class ItemJob(scrapy.Item):
    title, pay, source, extra = (scrapy.Field() for _ in range(4))


def rebuild(cls, mapping, item):
    return Mapper(Canonical(cls, mapping), "board", {}).rebuild(item, Origin(), Refusals())


@pytest.mark.parametrize("cls", [Job, AttrsJob, ModelJob, ItemJob])
def test_any_item_class(cls):
    job = rebuild(cls, {"pay": "salary|price"}, {"title": "Cook", "salary": "$1,200.50", "source": "agency"})
    assert type(job) is cls
    assert dict(ItemAdapter(job)) == {
        "title": "Cook",
        "pay": Decimal("1200.50"),
        "source": "board",
        "extra": {"source": "agency"},
    }


def test_a_dict_keeps_unmapped_fields_and_every_column():
    assert rebuild(dict, {"title": "name", "pay": "salary"}, {"name": "Cook", "id": 7}) == {
        "title": "Cook",
        "pay": None,
        "id": 7,
    }


def test_an_item_of_the_class_keeps_its_values():
    job = rebuild(Job, {"title": "position"}, Job("Cook", extra={"id": 7}))
    assert job == Job("Cook", None, "board", {"id": 7})


@pytest.mark.parametrize(
    ("filters", "native", "canonical"),
    [
        ("price", 1.234, Decimal("1.234")),
        ("float", Decimal("1.234"), 1.234),
        ("int", 1.234, None),
        ("int", 12.0, 12),
        ("int", "\n 1\N{NO-BREAK SPACE}200 ", 1200),
        ("price", ["$1", "$2"], [1, 2]),
        ("price", None, None),
        ("date:dmy", date(2024, 3, 4), date(2024, 3, 4)),
    ],
)
def test_filters_on_values_that_are_not_clean_text(filters, native, canonical):
    assert rebuild(dict, {"to": f"from|{filters}"}, {"from": native}) == {"to": canonical}


@pytest.mark.parametrize(
    ("cls", "mapping", "words"),
    [
        (Job, {"titel": "name"}, 'Job has no field "titel"; did you mean "title"'),
        (Job, {"pay": "salary|prise"}, 'field "pay": unknown filter "prise"; did you mean "price"'),
        (Job, {"pay": "salary|html"}, "reads markup"),
        (Job, {"pay": 5}, "expected a native field"),
        (int, {}, "expected an item class"),
    ],
)
def test_mistakes(cls, mapping, words):
    with pytest.raises(TemplatesError, match=words):
        rebuild(cls, mapping, {})


def test_a_hand_written_spider_needs_only_the_attribute(tmp_path):
    page = (
        "<base href=/jobs/><p><a href=1>Cook</a><b>$50</b><p><a href=2>Baker</a><b>ask</b><p><a href=3></a>"
    )
    source = """
        import dataclasses, scrapy
        from scrapy_templates import Canonical

        Job = dataclasses.make_dataclass("Job", ["title", "pay", "url", "source", ("city", str, "?")])

        class Old(scrapy.Spider):
            name = "old"
            CANONICAL = Canonical(Job, {
                "title": lambda row: row["position"].upper(),
                "pay": "salary|price", "url": "link|url", "city": "twon",
            })

            async def start(self):
                yield scrapy.Request(self.url)

            def parse(self, response):
                for row in response.css("p"):
                    position, salary = row.css("a::text").get(), row.css("b::text").get()
                    link = row.css("a").attrib["href"]
                    yield {"position": position, "salary": salary, "link": link, "town": "Oslo"}
    """
    with Site({"/": page}) as site:
        crawl = run_spider(tmp_path, source, args={"url": site.url()})
    assert crawl.classes == ["Job", "Job"]
    assert sorted(crawl.items, key=lambda job: job["url"]) == [
        {"title": "COOK", "pay": "50", "url": site.url("/jobs/1"), "source": "old", "city": "?"},
        {"title": "BAKER", "pay": None, "url": site.url("/jobs/2"), "source": "old", "city": "?"},
    ]
    assert (
        crawl.stats["templates/canonical/dropped"] == crawl.stats["templates/canonical/unreadable/pay"] == 1
    )
    complaints = "\n".join(crawl.complaints)
    assert "cannot build this item: AttributeError" in complaints
    assert 'no item had "twon", for "city"; did you mean "town"?' in complaints
    assert "'link': '3'" in crawl.log
