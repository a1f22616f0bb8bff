"""Jobvault takes a POST form in Windows-1252, with a hidden token, and keeps the search in the session."""

from html import escape
from secrets import token_hex

from demo_site.boards.postings import CITIES, PAGE_SIZE, Posting, matching, number, postings
from demo_site.routing import Request, Response, Routes

JOBS = postings(200)
CHARSET = "windows-1252"
REGIONS = {f"R{place}": city for place, city in enumerate(CITIES, 1)}
EXPIRED = Response("<h1>Your session has expired</h1>", status=403)

tokens: dict[str, str] = {}
found_by_session: dict[str, list[Posting]] = {}


def form(request: Request) -> Response:
    session = request.cookies.get("session") or token_hex(8)
    options = "".join(f'<option value="{code}">{city}</option>' for code, city in REGIONS.items())
    text = f"""<title>Jobvault</title>
<form name="login" action="login"><input name="user"></form>
<form name="advanced" method="post" action="search">
<input type="hidden" name="token" value="{tokens.setdefault(session, token_hex(8))}">
<input name="keywords"><select name="region"><option value="">Anywhere</option>{options}</select>
<input type="submit" name="go" value="Search »"></form>"""
    return Response(text, charset=CHARSET, cookies={"session": session})


def search(request: Request) -> Response:
    asked = {name: values[0] for name, values in request.fields(CHARSET).items()}
    session = request.cookies.get("session", "")
    if request.method != "POST" or session not in tokens or asked.get("token") != tokens[session]:
        return EXPIRED
    found_by_session[session] = matching(
        JOBS, asked.get("keywords", ""), REGIONS.get(asked.get("region", ""))
    )
    return Response("", status=303, headers={"Location": "/jobvault/results"})


def results(request: Request) -> Response:
    found = found_by_session.get(request.cookies.get("session", ""))
    if found is None:
        return EXPIRED
    skipped = number(request.fields().get("skip", [""])[0], 0)
    end = skipped + PAGE_SIZE
    rows = "".join(map(row, found[skipped:end]))
    more = f'<a href="results?skip={end}">More jobs</a>' if found[end:] else ""
    return Response(f"<p>{len(found)} jobs<table id=hits>{rows}</table>{more}", charset=CHARSET)


def row(job: Posting) -> str:
    return f"""
<tr><td><a href="job/{job.number}">{escape(job.title)}</a><td>{escape(job.company)}
<td>{job.city.upper()}, CA<td>USD {job.rate}.00"""


ROUTES: Routes = {"/jobvault/": form, "/jobvault/search": search, "/jobvault/results": results}
