"""``scrapy templates``. Every scrapy command imports this file, so it imports nothing else of ours."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from scrapy.commands import ScrapyCommand
from scrapy.settings import SETTINGS_PRIORITIES


class Command(ScrapyCommand):
    """The entry point that Scrapy finds. It hands the work to ``dispatch``."""

    default_settings = {"LOG_LEVEL": "WARNING"}

    def syntax(self) -> str:
        return "SUBCOMMAND [options]"

    def short_desc(self) -> str:
        return "Work with templates and searches"

    def add_options(self, parser: ArgumentParser) -> None:
        # With sub-parsers a -s after the subcommand is lost, so Scrapy takes its options and leaves the rest.
        super().add_options(parser)
        parser.add_argument("-h", "--help", action="store_true")

    def process_options(self, args: list[str], opts: Namespace) -> None:
        super().process_options(args, opts)
        assert self.settings is not None
        # A project's LOG_LEVEL is meant for its crawls, and would bury our messages. -L still wins.
        if args[:1] != ["search"] and not self.settings["LOG_FILE"]:
            self.settings.set("LOG_LEVEL", "WARNING", SETTINGS_PRIORITIES["cmdline"] - 1)
        if args[:1] == ["pick"]:  # Its web server runs on Twisted's reactor.
            self.settings.set("TWISTED_REACTOR_ENABLED", True, "cmdline")

    def run(self, args: list[str], opts: Namespace) -> None:
        from scrapy_templates.commands.dispatch import dispatch

        assert self.crawler_process
        self.exitcode = dispatch([*args, "--help"] if opts.help else args, self.crawler_process)
