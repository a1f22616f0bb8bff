"""Finds the spider that a command names, and reads its arguments."""

from __future__ import annotations

import sys
from argparse import ArgumentParser, ArgumentTypeError
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from typing import Any

from scrapy import Spider
from scrapy.utils.spider import iter_spider_classes

from scrapy_templates.errors import TemplatesError, did_you_mean


def add_spider_arguments(parser: ArgumentParser) -> None:
    """Add ``-a NAME=VALUE``, which gives ``options.arguments`` as a list of pairs."""
    what = "a spider argument (may be repeated)"
    parser.add_argument(
        "-a", dest="arguments", action="append", default=[], type=_pair, metavar="NAME=VALUE", help=what
    )


def _pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (name and equals):
        raise ArgumentTypeError(f'expected NAME=VALUE, got "{text}"')
    return name, value


def find_spider(name: str, process: Any) -> type[Spider]:
    """Return the project's spider of this name, or the spider in this ``.py`` file."""
    known = sorted(process.spider_loader.list())
    if name in known:
        spider: type[Spider] = process.spider_loader.load(name)
        return spider
    if name.endswith(".py"):
        return _from_file(Path(name))
    others = f"; the spiders are: {', '.join(known)}" if known else "; outside a project, name its .py file"
    raise TemplatesError(f'no spider is named "{name}"{did_you_mean(name, known) or others}')


def _from_file(path: Path) -> type[Spider]:
    spec = spec_from_file_location(f"_spider_{len(sys.modules)}_{path.stem}", path.resolve())
    assert spec and spec.loader
    module = sys.modules[spec.name] = module_from_spec(spec)
    sys.path.append(str(path.resolve().parent))
    try:
        spec.loader.exec_module(module)
    except Exception as error:  # It is the user's code.
        raise TemplatesError(f"cannot load {path}: {type(error).__name__}: {error}") from None
    if not (spiders := list(iter_spider_classes(module))):
        raise TemplatesError(f"{path} holds no spider with a name")
    return spiders[-1]  # As runspider chooses.
