"""``Theme``, as a spider writes it."""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import os
    import re
    from collections.abc import Sequence

    from itemloaders import ItemLoader

    from scrapy_templates.clues import Clue
    from scrapy_templates.frame import Frame
    from scrapy_templates.template import Template


@dataclass(frozen=True)
class Theme:
    """One kind of page, for a spider's ``THEMES``. It is checked when the crawl starts.

    ``match`` is a regular expression, searched for in a page's URL. Each other argument takes what the
    spider attribute of its name in capitals does.
    """

    template: Template | str | os.PathLike[str] | None = None
    _: KW_ONLY
    frame: Frame | Sequence[Any] | str | os.PathLike[str] | None = None
    item: type | str | None = None
    loader: type[ItemLoader] | str | None = None
    bogus: int | str | None = None
    clues: Sequence[Clue] | None = None
    match: re.Pattern[str] | str | None = None
