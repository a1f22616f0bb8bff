"""Gigfinder publishes a Sherlock plugin. It searches by words alone, and has no link to its next page."""

from html import escape

from demo_site.boards.postings import PAGE_SIZE, Posting, matching, number, postings
from demo_site.routing import Request, Response, Routes

JOBS = postings(300)


def plugin(request: Request) -> Response:
    text = f"""# Gigfinder's search plugin
<SEARCH name="Gigfinder" method=GET action="{request.origin}/gigfinder/" queryCharset="utf-8">
<INPUT name="words" user>
<INPUTNEXT name="start" factor="{PAGE_SIZE}">
<INTERPRET resultListStart="<!--gigs-->" resultListEnd="<!--/gigs-->"
  resultItemStart="<li>" resultItemEnd="</li>" nameStart="<i>" nameEnd="</i>"
  availStart="Where:" availEnd="<br>" priceStart="Rate:" priceEnd="<br>">
</SEARCH>
"""
    return Response(text, media_type="text/plain")


def results(request: Request) -> Response:
    asked = {name: values[0] for name, values in request.fields().items()}
    start = number(asked.get("start", ""), 0)
    shown = matching(JOBS, asked.get("words", ""))[start : start + PAGE_SIZE]
    return Response(f"<h1>Gigfinder</h1><ul><!--gigs-->{''.join(map(entry, shown))}<!--/gigs--></ul>")


def entry(job: Posting) -> str:
    return f"""
<li><a href="/gigfinder/{job.number}">{escape(job.title)}</a> at <i>{escape(job.company)}</i><br>
Where: {job.city}<br>Rate: ${job.rate}<br></li>"""


ROUTES: Routes = {"/gigfinder/": results, r"/gigfinder/plugin\.src": plugin}
