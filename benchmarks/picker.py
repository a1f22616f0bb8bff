"""How long the picker takes from a click to its marks, in Chromium.

    python benchmarks/picker.py [CORPUS]

Each field takes a click on its value, which opens the offer, and Enter, which accepts it. Both waits are
added up, by the wall clock, each to the frame that shows its result. The pages are files, and their styles
and images are not fetched.
"""

import argparse
import json
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from shutil import which
from statistics import median
from tempfile import TemporaryDirectory

from pages import list_page
from playwright.sync_api import sync_playwright

sys.path.append(str(Path(__file__).with_name("learning")))

from corpus import read_sites
from simulated_user import PageTruth

TARGET_SECONDS = 1
LONG_LIST = 1000
# Chromium cannot reach the name under which the picker serves resources, so it never asks for one.
ONLY_THE_INTERFACE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
NO_DOWNLOADS = f"DOWNLOAD_HANDLERS={json.dumps({'http': None, 'https': None})}"

UNTIL_DRAWN = """async () => {
  const frame = () => new Promise(requestAnimationFrame);
  do await frame(); while (document.body.dataset.busy !== "false");
  await frame();
}"""
COUNT_MARKS = """() => {
  const copy = document.querySelector("#stage iframe").contentWindow;
  const outlined = copy.document.querySelectorAll("[data-picker-mark]").length;
  return [...copy.CSS.highlights.values()].reduce((sum, texts) => sum + texts.size, outlined);
}"""
# Null if the element is hidden or covered.
POINT_AT = """(start) => {
  const frame = document.querySelector("#stage iframe"), copy = frame.contentDocument;
  const element = copy.querySelector(`[data-picker-start="${start}"]`);
  element?.scrollIntoView({block: "center", inline: "center", behavior: "instant"});
  const box = element?.getClientRects()[0], around = frame.getBoundingClientRect();
  if (!box) return null;
  const x = box.x + box.width / 2, y = box.y + box.height / 2;
  return element.contains(copy.elementFromPoint(x, y)) ? {x: around.x + x, y: around.y + y} : null;
}"""


@dataclass
class Timings:
    """The seconds of each click that added marks, and the number of clicks that added none."""

    seconds: list = field(default_factory=list)
    failures: int = 0

    def __str__(self):
        waits = (
            f"{median(self.seconds):.2f} s at the median, {max(self.seconds):.2f} s at most"
            if self.seconds
            else "-"
        )
        return f"{len(self.seconds):3} clicks: {waits}" + f"; {self.failures} added no marks" * bool(
            self.failures
        )


@contextmanager
def picker_on(browser, html):
    """Start the command on a file that holds the page, and give a tab that shows it."""
    with TemporaryDirectory() as folder:
        Path(folder, "page.html").write_bytes(html.encode("utf-8-sig"))
        command = [sys.executable, "-m", "scrapy", "templates", "pick", "page.html", "--no-browser"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen([*command, "-s", NO_DOWNLOADS], cwd=folder, text=True, **pipes) as picker:
            tab = browser.new_page(viewport={"width": 1280, "height": 720})
            try:
                tab.goto(picker.stdout.readline().strip())
                tab.frame_locator("#stage iframe").locator("[data-picker-start]").first.wait_for(
                    state="attached"
                )
                tab.evaluate(UNTIL_DRAWN)
                yield tab
            finally:
                tab.close()
                picker.send_signal(signal.SIGINT)


def seconds_until_drawn(tab, action):
    start = time.perf_counter()
    action()
    tab.evaluate(UNTIL_DRAWN)
    return time.perf_counter() - start


def add_field(tab, start):
    """Make a field of the element at an offset. Return the seconds, or None if it added no marks."""
    marks = tab.evaluate(COUNT_MARKS)
    point = tab.evaluate(POINT_AT, start)
    if not point:
        return None
    tab.evaluate(UNTIL_DRAWN)
    seconds = seconds_until_drawn(tab, lambda: tab.mouse.click(**point))
    seconds += seconds_until_drawn(tab, lambda: tab.keyboard.press("Enter"))
    tab.keyboard.press("Escape")
    return seconds if tab.evaluate(COUNT_MARKS) > marks else None


def add_fields(tab, starts):
    seconds = [add_field(tab, start) for start in starts]
    return Timings([each for each in seconds if each is not None], seconds.count(None))


def time_corpus(browser, corpus, only):
    total = Timings()
    for site in read_sites(corpus, "lists"):
        if not any(part in site.name for part in only.split(",")):
            continue
        page = site.pages[0]
        truth = PageTruth(0, page.html, page.records)
        clicks = filter(None, map(truth.first_click, page.records[0]))
        with picker_on(browser, page.html) as tab:
            timings = add_fields(tab, dict.fromkeys(click.place.start for click in clicks))
        print(f"{site.name:34} {len(page.html) // 1000:5} kB {timings}", flush=True)
        total.seconds += timings.seconds
        total.failures += timings.failures
    print(f"{'All real pages':43} {total}")
    return bool(total.seconds) and median(total.seconds) < TARGET_SECONDS


def time_long_list(browser):
    html = list_page(LONG_LIST)
    first_card = html.index("<article")
    tags = ['<a href="/shop/product', '<p class="price"', '<s class="was"', '<img class="photo"']
    with picker_on(browser, html) as tab:
        timings = add_fields(tab, [html.index(tag, first_card) for tag in tags])
        records = int(re.sub(r"\D", "", tab.get_by_test_id("record-count").inner_text()))
        undo = seconds_until_drawn(tab, lambda: tab.keyboard.press("Control+z"))
        tab.get_by_role("gridcell").first.hover()
        scroll = seconds_until_drawn(tab, lambda: tab.mouse.wheel(0, 10_000))
    print(f"{f'A list of {records:,} rows':34} {len(html) // 1000:5} kB {timings}")
    print(f"On that list, undo took {undo:.2f} s, and scrolling the records {scroll:.2f} s.")
    return records == LONG_LIST and not timings.failures


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", nargs="?")
    parser.add_argument("--only", default="", help="the sites whose names hold one of these, with commas")
    arguments = parser.parse_args()
    chromium = which("chromium") or which("chromium-browser")
    if not chromium:
        return "This benchmark needs chromium on PATH."
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=[ONLY_THE_INTERFACE])
        passed = time_long_list(browser)
        if arguments.corpus:
            passed &= time_corpus(browser, arguments.corpus, arguments.only)
    return not passed


if __name__ == "__main__":
    sys.exit(main())
