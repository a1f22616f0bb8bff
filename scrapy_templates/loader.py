from __future__ import annotations

from copy import deepcopy
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from parsel import SelectorList
from scrapy.http import TextResponse
from scrapy.loader import ItemLoader
from scrapy.utils.response import get_base_url

from scrapy_templates.crawling.files import is_source
from scrapy_templates.errors import TemplatesError
from scrapy_templates.template import Template

if TYPE_CHECKING:
    import itemloaders
    from typing_extensions import Self


class TemplateLoader(ItemLoader):
    """An ``ItemLoader`` that also takes its values from templates."""

    default_item_class: type = dict

    def __init__(
        self,
        item: Any = None,
        selector: Any = None,
        response: TextResponse | None = None,
        parent: itemloaders.ItemLoader | None = None,
        **context: Any,
    ) -> None:
        self._scope = selector
        if selector is None and isinstance(response, TextResponse):
            selector = response.selector  # Cached, so a page's many loaders share one parse.
        super().__init__(item, selector, response, parent, **context)

    def add_template(self, template: Template | str) -> Self:
        """Add the values of every match to the fields of the same names, as ``add_css`` would."""
        for record in _extract(template, self._scope, self.context["response"]):
            self.add_value(None, record)
        return self

    @classmethod
    def each(
        cls,
        template: Template | str,
        response: TextResponse | None = None,
        *,
        selector: Any = None,
        item: Any = None,
        **context: Any,
    ) -> list[Self]:
        """Return one loader per record, each holding that record's values and its own copy of ``item``."""
        return [
            cls(item=deepcopy(item), selector=selector, response=response, **context).add_value(None, record)
            for record in _extract(template, selector, response)
        ]


def _extract(template: Template | str, scope: Any, response: TextResponse | None) -> list[dict[str, Any]]:
    compiled = template if isinstance(template, Template) else _compile(template)
    if scope is None:
        if response is None:
            raise TemplatesError("TemplateLoader has no page to read: give it response= or selector=")
        return compiled.extract(response)
    url = get_base_url(response) if isinstance(response, TextResponse) else None
    parts = scope if isinstance(scope, SelectorList) else [scope]
    return [record for part in parts for record in compiled.extract(part, url)]


@lru_cache(maxsize=256)
def _compile(source: str) -> Template:
    if not is_source(source):
        raise TemplatesError(f'TemplateLoader takes a Template or its source, not a file name: "{source}"')
    return Template(source)
