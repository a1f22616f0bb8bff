"""The sections of the site, and the home page that lists them."""

from demo_site.board import Board
from demo_site.catalogue import catalogue
from demo_site.layout import page
from demo_site.routing import Request, Response, Routes
from demo_site.shop import Shop
from demo_site.vacancies import vacancies


def home(request: Request) -> Response:
    links = '<li><a href="/shop/">Shop</a></li><li><a href="/jobs/">Job board</a></li>'
    return page("Demo site", f"<h1>Demo site</h1>\n<ul>{links}</ul>")


def robots(request: Request) -> Response:
    return Response("User-agent: *\nAllow: /\n", media_type="text/plain")


ROUTES: Routes = {
    "/": home,
    r"/robots\.txt": robots,
    **Shop(catalogue()).routes(),
    **Board(vacancies()).routes(),
}
