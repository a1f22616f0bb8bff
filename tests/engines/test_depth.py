"""How deeply a page is nested never touches the stack."""

import subprocess
import sys

import pytest

from tests.support.engines import ENGINES

DEPTH = 100_000
# An overflow ends the process, so this runs in one of its own.
IN_A_SMALL_STACK = """
import sys, threading
from concurrent.futures import ThreadPoolExecutor
from scrapy_templates import Template

template, page = Template(sys.argv[1]), sys.stdin.read()
threading.stack_size(256 * 1024)
with ThreadPoolExecutor(1) as thread:
    print(len(thread.submit(template.extract, page).result()))
"""
# A template; what opens each level, is at the bottom and closes each level; and the number of records.
PAGES = {
    "one record at the bottom": ("<div><b>${x}</b></div>", "<div>", "<b>x</b>", "</div>", 1),
    "a record at each level": ("<div><b>${x}</b></div>", "<div><b>x</b>", "", "</div>", DEPTH),
    "items left open": ("<li><b>${x}</b></li>", "<ul><li><b>x</b>", "", "</ul>", DEPTH),
    "a round at each level": ("<repeat><b>${x}</b></repeat>", "<div><b>x</b>", "", "</div>", 1),
    "the text of it all": ("<html>${x}</html>", "<span>", "x", "</span>", 1),
    "tables": (
        '<tr><td under="A">${a}</td></tr>',
        "<table><tr><th>A<th>B<tr><td>a<td>",
        "",
        "</table>",
        DEPTH,
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("name", PAGES)
def test_a_deep_page_is_read_in_a_thread_with_a_small_stack(name, engine, monkeypatch):
    source, opening, bottom, closing, records = PAGES[name]
    page = f"<html>{opening * DEPTH}{bottom}{closing * DEPTH}</html>"
    monkeypatch.setenv("SCRAPY_TEMPLATES_ENGINE", engine)
    command = [sys.executable, "-c", IN_A_SMALL_STACK, source]
    run = subprocess.run(command, input=page, capture_output=True, text=True, check=False)
    assert (run.returncode, run.stdout.strip()) == (0, str(records)), run.stderr
