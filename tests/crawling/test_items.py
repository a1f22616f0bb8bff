from dataclasses import dataclass, field

import attrs
import pydantic
import pytest
import scrapy
from itemadapter import ItemAdapter
from itemloaders.processors import MapCompose, TakeFirst
from scrapy.http import HtmlResponse
from scrapy.loader import ItemLoader

from scrapy_templates.crawling.reading.items import ItemBuilder

RECORD = {"name": "oak", "note": None, "stock": 0, "tags": []}
SHOUT = {"input_processor": MapCompose(str.upper)}


class ScrapyItem(scrapy.Item):
    name = scrapy.Field(**SHOUT)
    note = scrapy.Field()
    stock = scrapy.Field()
    tags = scrapy.Field()


@dataclass(frozen=True, slots=True)
class Frozen:
    note: str | None
    tags: list
    name: str = field(default="unnamed", metadata=SHOUT)
    stock: int = 9


@dataclass
class PartlyInitialised:
    name: str = field(metadata=SHOUT)
    note: str | None
    tags: list
    stock: int = field(init=False, default=9)


@attrs.frozen
class Attrs:
    name: str = attrs.field(metadata=SHOUT, alias="label")
    note: str | None
    stock: int
    tags: list


class Model(pydantic.BaseModel):
    name: str = pydantic.Field("unnamed", alias="Full name", json_schema_extra=SHOUT)
    note: str | None = pydantic.Field(validation_alias="remark")
    stock: int
    tags: list


class First(ItemLoader):
    default_output_processor = TakeFirst()


CLASSES = [ScrapyItem, Frozen, PartlyInitialised, Attrs, Model]


def build(item=None, loader=None, response=None):
    builder = ItemBuilder(item, loader)
    builder.check(RECORD)
    return builder.build(RECORD, response or HtmlResponse("https://shop.example/", body=b"<h1>Trees</h1>"))


@pytest.mark.parametrize("cls", [dict, *CLASSES])
def test_without_a_loader_values_arrive_as_extracted(cls):
    item = build(cls)
    assert type(item) is cls
    assert ItemAdapter(item).asdict() == RECORD


@pytest.mark.parametrize("cls", CLASSES)
def test_a_loader_applies_the_fields_processors_and_keeps_every_column(cls):
    item = build(cls, First)
    assert type(item) is cls
    assert ItemAdapter(item).asdict() == {**RECORD, "name": "OAK"}


def test_a_loader_keeps_the_columns_in_template_order():
    assert list(build(loader=First).items()) == list(RECORD.items())


def test_the_loaders_own_item_class_is_the_default():
    class Loader(First):
        default_item_class = Frozen

    assert build(loader=Loader) == Frozen(None, [], "OAK", 0)


def test_a_loader_may_use_the_page_and_finish_the_item():
    class Loader(First):
        def load_item(self):
            self.add_css("note", "h1::text")
            item = super().load_item()
            item.tags = [self.context["response"].url]
            return item

    assert build(Frozen, Loader) == Frozen("Trees", ["https://shop.example/"], "OAK", 0)


def test_a_loader_that_uses_no_selector_does_not_parse_the_page(monkeypatch):
    monkeypatch.setattr(
        scrapy.Selector, "__init__", lambda *args, **kwargs: pytest.fail("the page was parsed")
    )
    assert build(loader=First) == RECORD
