"""Runs subcommands in this process, where a second real crawl could not start."""

import shlex
import sys
from itertools import chain
from types import SimpleNamespace

from scrapy.settings import Settings
from scrapy.spiderloader import SpiderLoader

from scrapy_templates.commands.dispatch import dispatch
from scrapy_templates.commands.support import fetching


def answer_with(monkeypatch, answer):
    """Replace each download with ``answer(request)``, which returns the response."""

    def look(process, spider, requests, later):
        for one_round in chain([requests], later):
            for request in one_round:
                request.callback(answer(request).replace(request=request))

    monkeypatch.setattr(fetching, "run_look", look)


def caller(folder, monkeypatch, capsys):
    """Return a function from a command line to its status, output and messages."""
    monkeypatch.chdir(folder)
    monkeypatch.setattr("sys.dont_write_bytecode", True)
    # A spider that a test loads must not be importable in the next.
    monkeypatch.setattr("sys.path", list(sys.path))
    monkeypatch.delitem(sys.modules, "shop", raising=False)
    process = SimpleNamespace(settings=Settings(), spider_loader=SpiderLoader(Settings()))
    return lambda line: (dispatch(shlex.split(line), process), *capsys.readouterr())
