"""Reads the TEMPLATE argument of ``try``."""

from pathlib import Path
from typing import NamedTuple

from scrapy.settings import BaseSettings

from scrapy_templates.crawling.config.files import read_file
from scrapy_templates.crawling.config.values import read_filters
from scrapy_templates.errors import FrameError, TemplatesError, TemplateSyntaxError
from scrapy_templates.frame import Frame
from scrapy_templates.template import Template
from scrapy_templates.template.syntax.detection import is_source


class Source(NamedTuple):
    name: str
    text: str
    extractor: Template | Frame


def read_source(argument: str, settings: BaseSettings) -> Source:
    filters = read_filters(settings)
    if is_source(argument):
        return Source("", argument, Template(argument, filters))
    path = Path(argument)
    if not path.is_file():
        raise TemplatesError(f'no template file is named "{argument}"; TEMPLATE comes before the pages')
    text, suffix = read_file(str(path.absolute()), Source), path.suffix.lower()
    try:
        if suffix == ".json":
            return Source(argument, text, Frame.from_json(text, filters))
        if suffix == ".xml" and "${" not in text:  # With captures, it is a template for XML pages.
            return Source(argument, text, Frame.from_scaffold(text, filters))
        return Source(argument, text, Template(text, filters))
    except TemplateSyntaxError as error:
        raise error.in_file(argument) from None
    except FrameError as error:
        raise FrameError(f"{argument}: {error}") from None
