from __future__ import annotations

from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import os
    import re

    from itemloaders import ItemLoader

    from scrapy_templates.template import Template


@dataclass(frozen=True)
class Theme:
    """One kind of page, for a spider's ``THEMES``. It is checked when the crawl starts.

    ``template``, ``item`` and ``loader`` take what the spider's ``TEMPLATE``, ``ITEM`` and ``LOADER`` do.
    ``match`` is a regular expression, searched for in a page's URL.
    """

    template: Template | str | os.PathLike[str] | None = None
    _: KW_ONLY
    item: type | str | None = None
    loader: type[ItemLoader] | str | None = None
    match: re.Pattern[str] | str | None = None
