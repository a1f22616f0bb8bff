"""Describes the public functions, classes and flags as plain data."""

import inspect
import re
from pathlib import Path

from scrapy.utils.misc import load_object

import scrapy_templates
from tests.support.processes import scrapy

COMPONENTS = [
    "exporters.SafeCsvItemExporter",
    "middlewares.ClueMiddleware",
    "middlewares.TemplateMiddleware",
    "pipelines.BogusPipeline",
    "pipelines.CanonicalPipeline",
    "pipelines.FilterPipeline",
]
METHODS = {
    "Template": ["extract", "first", "explain"],
    "Frame": ["extract", "run", "explain", "from_json", "from_scaffold"],
    "TemplateLoader": ["add_template", "add_frame", "each"],
    **{clue: ["links"] for clue in ("Info", "Marker", "Next", "Pattern", "Relative", "Single")},
}
SUBCOMMANDS = ["try", "learn", "infer", "new", "check", "repair", "clues", "search"]


def resolve(name):
    """The object for a name such as ``Template`` or ``Template.first``."""
    found = scrapy_templates
    for part in name.split("."):
        found = getattr(found, part)
    return found


def parameters_of(function):
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # An exception class with no constructor of its own.
        return []
    return [
        {
            "name": each.name,
            "kind": each.kind.name,
            "default": None if each.default is each.empty else repr(each.default),
        }
        for each in parameters
    ]


def flags_of(subcommand):
    usage = scrapy("templates", subcommand, "--help", cwd=Path(__file__).parent).stdout
    return flags_in(usage)


def flags_in(usage):
    return sorted(set(re.findall(r"(?<![\w-])--?[a-zA-Z][\w-]*", usage.partition("Scrapy's own")[0])))


def describe():
    names = [*scrapy_templates.__all__, *(f"{cls}.{name}" for cls in METHODS for name in METHODS[cls])]
    paths = [f"scrapy_templates.{path}" for path in COMPONENTS]
    classes = [each for each in map(resolve, scrapy_templates.__all__) if isinstance(each, type)]
    # Pickles and Scrapy's log name a class by the module that defines it.
    paths += [f"{cls.__module__}.{cls.__name__}" for cls in [*classes, *map(load_object, paths)]]
    return {
        "signatures": {name: parameters_of(resolve(name)) for name in names},
        "paths": sorted(set(paths)),
        "flags": {subcommand: flags_of(subcommand) for subcommand in SUBCOMMANDS},
    }
