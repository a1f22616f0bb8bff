"""Finds a subcommand, parses its arguments and words its mistakes.

A subcommand is a row of ``SUBCOMMANDS`` and a module with ``EXAMPLE``, ``add_arguments(parser)`` and
``run(options, process) -> Status``. For a mistake it raises ``TemplatesError``.
"""

from __future__ import annotations

from argparse import RawDescriptionHelpFormatter
from importlib import import_module
from typing import Any, NamedTuple, NoReturn

from scrapy.cmdline import ScrapyArgumentParser

from scrapy_templates.commands.support.status import Status, say
from scrapy_templates.errors import TemplatesError, did_you_mean


class Subcommand(NamedTuple):
    """A subcommand's module in this package, and its line in the help."""

    module: str
    summary: str


SUBCOMMANDS = {
    "try": Subcommand("try_", "Print a template's records, or why it does not match"),
    "learn": Subcommand("learn", "Write a template from values that you show"),
    "infer": Subcommand("infer", "Write a template from pages alone"),
    "new": Subcommand("new", "Write a spider, its template and a fixture from a URL"),
    "pick": Subcommand("pick", "Click the values in your browser, and save a spider"),
    "check": Subcommand("check", "Compile every theme, and run it on its fixtures"),
    "repair": Subcommand("repair", "Mend a spider's templates after a site has changed"),
    "clues": Subcommand("clues", "Count a spider's stored clues, or start them again"),
    "search": Subcommand("search", "Run several spiders at once into one feed"),
}
_SCRAPY_OPTIONS = "Scrapy's own options work too, such as -s NAME=VALUE, -L LEVEL and --logfile FILE."


class _Parser(ScrapyArgumentParser):
    """Raises ``TemplatesError`` for a wrong call, where argparse would print its usage and exit."""

    def error(self, message: str) -> NoReturn:
        raise TemplatesError(f'{message}; see "{self.prog} --help"')


def dispatch(arguments: list[str], process: Any) -> int:
    """Run the subcommand that ``arguments`` start with, and return the exit status.

    ``process`` is Scrapy's crawler process, which has the settings and the spider loader.
    """
    try:
        if not arguments or arguments[0] == "--help":
            print(_overview())
            return Status.SUCCESS if arguments else Status.MISTAKE
        return int(_run(arguments[0], arguments[1:], process))
    except (TemplatesError, OSError) as error:
        say(f"scrapy templates: {error}")
        return Status.MISTAKE


def _run(name: str, arguments: list[str], process: Any) -> Any:
    if name not in SUBCOMMANDS:
        hint = did_you_mean(name, SUBCOMMANDS) or f"; the subcommands are: {', '.join(SUBCOMMANDS)}"
        raise TemplatesError(f'unknown subcommand "{name}"{hint}')
    module = import_module(f"{__package__}.{SUBCOMMANDS[name].module}")
    parser = _Parser(
        prog=f"scrapy templates {name}",
        description=f"{SUBCOMMANDS[name].summary}.",
        epilog=f"{_SCRAPY_OPTIONS}\n\nexample:\n  {module.EXAMPLE}",
        formatter_class=RawDescriptionHelpFormatter,
    )
    module.add_arguments(parser)
    return module.run(parser.parse_intermixed_args(arguments), process)


def _overview() -> str:
    from scrapy_templates.template import engine

    rows = "\n".join(f"  {name:<8} {subcommand.summary}" for name, subcommand in SUBCOMMANDS.items())
    return (
        f"usage: scrapy templates SUBCOMMAND [options]\n\n{rows}\n\n"
        '"scrapy templates SUBCOMMAND --help" shows its options and an example.\n\n'
        f"Template engine: {engine.description()}"
    )
