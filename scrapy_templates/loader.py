"""Scrapy's ``ItemLoader``, filled from templates and frames."""

from __future__ import annotations

from collections.abc import Sequence
from copy import deepcopy
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from parsel import SelectorList
from scrapy.http import TextResponse
from scrapy.loader import ItemLoader

from scrapy_templates.errors import TemplatesError
from scrapy_templates.extractor import Extractor, Record
from scrapy_templates.frame import Frame, as_frame
from scrapy_templates.markup.page import base_url_of
from scrapy_templates.template import Template
from scrapy_templates.template.syntax.detection import is_source

if TYPE_CHECKING:
    import itemloaders
    from typing_extensions import Self


class TemplateLoader(ItemLoader):
    """An ``ItemLoader`` that also takes its values from templates and frames.

    It takes the same arguments. Templates and frames read the ``selector`` if one is given, and otherwise
    the whole ``response``. The item is a dict unless you give another.
    """

    default_item_class: type = dict

    def __init__(
        self,
        item: Any = None,
        selector: Any = None,
        response: TextResponse | None = None,
        parent: itemloaders.ItemLoader | None = None,
        **context: Any,
    ) -> None:
        self._given_selector = selector
        if selector is None and isinstance(response, TextResponse):
            selector = response.selector  # Cached, so a page's many loaders share one parse.
        super().__init__(item, selector, response, parent, **context)

    def add_template(self, template: Template | str) -> Self:
        """Add the values of every match to the fields of the same names, and return the loader.

        ``template`` is a ``Template`` or its source.
        """
        return self._add(_template(template))

    def add_frame(self, frame: Frame | Sequence[Any]) -> Self:
        """Add the values of every record to the fields of the same names, and return the loader.

        ``frame`` is a ``Frame`` or its lists.
        """
        return self._add(_frame(frame))

    def _add(self, extractor: Extractor) -> Self:
        for record in _extract(extractor, self._given_selector, self.context["response"]):
            self.add_value(None, record)
        return self

    @classmethod
    def each(
        cls,
        template: Template | str | Frame | Sequence[Any],
        response: TextResponse | None = None,
        *,
        selector: Any = None,
        item: Any = None,
        **context: Any,
    ) -> list[Self]:
        """Return one loader for each record that a template or frame finds in the response or selector.

        Each holds that record's values and its own copy of ``item``. Other keywords go into its context.
        """
        extractor = _template(template) if isinstance(template, Template | str) else _frame(template)
        loaders = []
        for record in _extract(extractor, selector, response):
            loader = cls(item=deepcopy(item), selector=selector, response=response, **context)
            loaders.append(loader.add_value(None, record))
        return loaders


def _extract(extractor: Extractor, selector: Any, response: TextResponse | None) -> list[Record]:
    """Return the records of the selector or, with none, of the response."""
    if selector is None:
        if response is None:
            raise TemplatesError("TemplateLoader has no page to read: give it response= or selector=")
        return extractor.extract(response)
    url = base_url_of(response) if isinstance(response, TextResponse) else None
    parts = selector if isinstance(selector, SelectorList) else [selector]
    records = []
    for part in parts:
        records += extractor.extract(part, url)
    return records


def _template(template: Template | str) -> Template:
    return template if isinstance(template, Template) else _compile(template)


def _frame(frame: Frame | Sequence[Any]) -> Frame:
    if isinstance(frame, str):
        raise TemplatesError(f'TemplateLoader takes a Frame or its lists, not text or a file name: "{frame}"')
    return as_frame(frame)


@lru_cache(maxsize=256)
def _compile(source: str) -> Template:
    if not is_source(source):
        raise TemplatesError(f'TemplateLoader takes a Template or its source, not a file name: "{source}"')
    return Template(source)
