"""The sections of the site, and the home page that lists them."""

from demo_site import boards
from demo_site.board import Board
from demo_site.catalogue import catalogue
from demo_site.layout import page
from demo_site.redesign import RedesignedShop, repriced
from demo_site.routing import Request, Response, Routes
from demo_site.shop import Shop
from demo_site.showroom import Showroom
from demo_site.vacancies import vacancies

SECTIONS = {
    "/shop/": "Shop",
    "/jobs/": "Job board",
    "/quickhire/": "Quickhire, a job board with a GET query",
    "/jobvault/": "Jobvault, a job board with a POST form",
    "/gigfinder/": "Gigfinder, a job board with a Sherlock plugin",
    "/showroom/": "Showroom, with a button that loads more",
    "/showroom/paged/": "Showroom, with a next button",
}


def home(request: Request) -> Response:
    links = "".join(f'<li><a href="{path}">{title}</a></li>' for path, title in SECTIONS.items())
    return page("Demo site", f"<h1>Demo site</h1>\n<ul>{links}</ul>")


def robots(request: Request) -> Response:
    return Response("User-agent: *\nAllow: /\n", media_type="text/plain")


ROUTES: Routes = {
    "/": home,
    r"/robots\.txt": robots,
    **Shop(catalogue()).routes(),
    **Showroom(catalogue()).routes(),
    **Board(vacancies()).routes(),
    **boards.ROUTES,
}
REDESIGNED: Routes = {**ROUTES, **RedesignedShop(repriced(catalogue())).routes()}
