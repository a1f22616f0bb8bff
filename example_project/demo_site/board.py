"""The job board, in the markup of 1999: tables for layout, no classes, few quotes or end tags, Latin-1."""

from collections.abc import Sequence
from html import escape
from math import ceil

from demo_site.routing import NOT_FOUND, Request, Response, Routes
from demo_site.vacancies import Vacancy

PAGE_SIZE = 10
CHARSET = "iso-8859-1"

# It has the cells of a vacancy, so only its place tells it from one.
ADVERTISEMENT = """
<TR BGCOLOR=#FFFFCC><TD><A HREF=/shop/>Furnish your office</A><TD>Sponsored<TD>Anywhere<TD>&nbsp;<TD>&nbsp;"""


class Board:
    def __init__(self, vacancies: Sequence[Vacancy]) -> None:
        self.vacancies = vacancies
        self.by_number = {str(vacancy.number): vacancy for vacancy in vacancies}
        self.last_page = ceil(len(vacancies) / PAGE_SIZE)

    def routes(self) -> Routes:
        return {"/jobs/": self.list_page, r"/jobs/(\d+)\.html": self.vacancy_page}

    def list_page(self, request: Request) -> Response:
        digits = request.fields(CHARSET).get("page", ["1"])[0]
        number = int(digits) if digits.isdecimal() and len(digits) < 10 else 0
        if not 1 <= number <= self.last_page:
            return NOT_FOUND
        skipped = (number - 1) * PAGE_SIZE
        shown = self.vacancies[skipped : skipped + PAGE_SIZE]
        rows = ADVERTISEMENT + "".join(map(row, shown))
        content = f"""
<P>Jobs {skipped + 1} - {skipped + len(shown)} of {len(self.vacancies):,} matches
<TABLE NAME=results BORDER=1 CELLPADDING=3>
<TR BGCOLOR=#CCCCCC><TH>Position<TH>Company<TH>Location<TH>Pay<TH>Posted{rows}
</TABLE>
<CENTER>{pager(number, self.last_page)}</CENTER>"""
        return page("Vacancies", content)

    def vacancy_page(self, request: Request, digits: str) -> Response:
        vacancy = self.by_number.get(digits)
        return page(vacancy.title, details(vacancy)) if vacancy else NOT_FOUND


def row(vacancy: Vacancy) -> str:
    return f"""
<TR VALIGN=top>
  <TD><FONT SIZE=2><A HREF={vacancy.number}.html><B>{escape(vacancy.title)}</B></A></FONT>
  <TD>{escape(vacancy.company)}
  <TD>{escape(vacancy.location)}
  <TD ALIGN=right>{pay(vacancy)}
  <TD NOWRAP>{vacancy.posted:%d %b %Y}"""


def details(vacancy: Vacancy) -> str:
    return f"""
<H2>{escape(vacancy.title)}</H2>
<DL>
  <DT>Company<DD>{escape(vacancy.company)}
  <DT>Location<DD>{escape(vacancy.location)}
  <DT>Pay<DD>{pay(vacancy)}
</DL>"""


def pay(vacancy: Vacancy) -> str:
    return f"£{vacancy.pay:,}" if vacancy.pay else "&nbsp;"


def pager(number: int, last: int) -> str:
    back = f'<A HREF="?page={number - 1}"><B>&lt; Back</B></A>' if number > 1 else "&lt; Back"
    forward = f'<A HREF="?page={number + 1}"><B>Next &gt;</B></A>' if number < last else "Next &gt;"
    return f"{back} | {forward}"


def page(title: str, content: str) -> Response:
    text = f"""<HTML><HEAD><TITLE>{escape(title)} - Sawdust Jobs</TITLE></HEAD>
<BODY BGCOLOR=white>
<TABLE WIDTH=100%><TR><TD><FONT SIZE=5><B>Sawdust Jobs</B></FONT><TD ALIGN=right>A made-up board</TABLE>
<TABLE WIDTH=100%><TR VALIGN=top>
<TD WIDTH=120><A HREF=/>Home</A><BR><A HREF=/jobs/>All jobs</A></TD>
<TD>{content}
</TD></TR></TABLE>
</BODY></HTML>
"""
    return Response(text, charset=CHARSET)
