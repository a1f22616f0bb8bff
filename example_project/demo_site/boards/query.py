"""Quickhire takes a GET query, with area codes for places. Oakland has two, and some jobs are in both."""

from html import escape
from urllib.parse import urlencode

from demo_site.boards.postings import PAGE_SIZE, Posting, matching, number, postings
from demo_site.layout import page
from demo_site.routing import Request, Response, Routes

JOBS = postings(100)


def areas(job: Posting) -> list[str]:
    oakland = [["510"], ["925"], ["510", "925"]][job.number // 3 % 3]
    return {"San Jose": ["408"], "Oakland": oakland, "Fresno": ["559"]}[job.city]


def results(request: Request) -> Response:
    asked = {name: values[0] for name, values in request.fields().items()}
    found = [job for job in matching(JOBS, asked.get("q", "")) if asked.get("area") in (None, *areas(job))]
    current = max(number(asked.get("page", ""), 1), 1)
    cards = "".join(map(card, found[(current - 1) * PAGE_SIZE : current * PAGE_SIZE]))
    more = f'<a rel="next" href="?{escape(urlencode({**asked, "page": current + 1}))}">Next</a>'
    return page("Quickhire", f"<h1>Quickhire</h1>{cards}{more if found[current * PAGE_SIZE :] else ''}")


def card(job: Posting) -> str:
    return f"""
<article class="job"><h2><a href="/quickhire/{job.number}">{escape(job.title)}</a></h2>
<p class="employer">{escape(job.company)}</p><p class="place">{job.city}</p>
<p class="rate">${job.rate} an hour</p></article>"""


ROUTES: Routes = {"/quickhire/": results}
