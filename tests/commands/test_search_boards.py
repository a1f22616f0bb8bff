"""One command over the example project's three job boards."""

import csv
import io
import json

import pytest

from demo_site import serve
from demo_site.boards import form, query, sherlock
from demo_site.sections import ROUTES
from tests.support.processes import ROOT, scrapy

BOARDS = {"board_query": query, "board_form": form, "board_sherlock": sherlock}
READERS = {
    "json": json.loads,
    "jsonl": lambda text: [json.loads(line) for line in text.splitlines()],
    "csv": lambda text: list(csv.DictReader(io.StringIO(text))),
}


def search(feed, *arguments, routes=ROUTES):
    with serve(routes) as site:
        flags = ["-a", f"site={site}", "-a", "skills=python", "-s", "RETRY_ENABLED=0", "-o", feed]
        process = scrapy("templates", "search", *BOARDS, *flags, *arguments, cwd=ROOT / "example_project")
    jobs = READERS[feed.suffix[1:]](feed.read_text(encoding="utf-8"))
    fields = ("source", "title", "company", "location")
    return process, sorted((*map(job.get, fields), float(job["pay"]), int(job["url"][-3:])) for job in jobs)


def expected(boards, wanted=lambda job: True):
    return sorted(
        (name, job.title, job.company, job.city, job.rate, job.number)
        for name in boards
        for job in BOARDS[name].JOBS
        if "Python" in job.title and wanted(job)
    )


@pytest.mark.parametrize("suffix", READERS)
def test_one_feed_holds_exactly_the_wanted_jobs(tmp_path, suffix):
    feed = tmp_path / f"jobs.{suffix}"
    feed.write_text("an earlier search")
    asked = ["-a", "locations=CA-San Jose, CA-Oakland", "-a", "payrate=40", "-s", "TEMPLATE_WHERE=pay < `80`"]
    process, jobs = search(feed, *asked)
    assert jobs == expected(BOARDS, lambda job: job.city != "Fresno" and 40 <= job.rate < 80)
    assert {job[0] for job in jobs} == set(BOARDS)
    assert (process.returncode, process.stdout) == (0, "")
    assert "WARNING" not in process.stderr and "ERROR" not in process.stderr


def test_a_board_that_is_down_sets_the_status_and_costs_no_other_results(tmp_path):
    routes = {path: route for path, route in ROUTES.items() if path not in form.ROUTES}
    process, jobs = search(tmp_path / "jobs.json", routes=routes)
    assert jobs == expected(["board_query", "board_sherlock"])
    assert process.returncode == 1
    assert "board_form: failed: no results page was read" in process.stderr


def test_a_key_that_some_boards_lack_is_a_mistake_without_a_traceback(tmp_path):
    process, jobs = search(tmp_path / "jobs.json", "-a", "locations=CA-San Jos")
    assert (process.returncode, jobs) == (2, [])
    assert "board_query: failed: " in process.stderr and "CA-San Jose" in process.stderr
    assert "board_sherlock: 0 results" in process.stderr
    assert "Traceback" not in process.stderr
