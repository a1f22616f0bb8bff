"""The sections of the site, and the home page that lists them."""

from demo_site import boards
from demo_site.api import Api
from demo_site.board import Board
from demo_site.branches import branches
from demo_site.catalogue import catalogue
from demo_site.layout import STATIC_ROUTES, page
from demo_site.outlet import Outlet
from demo_site.redesign import RedesignedShop, repriced
from demo_site.routing import Request, Response, Routes
from demo_site.shop import Shop
from demo_site.showroom import Showroom
from demo_site.trade import Trade
from demo_site.vacancies import vacancies

SECTIONS = {
    "/shop/": "Shop",
    "/jobs/": "Job board",
    "/quickhire/": "Quickhire, a job board with a GET query",
    "/jobvault/": "Jobvault, a job board with a POST form",
    "/gigfinder/": "Gigfinder, a job board with a Sherlock plugin",
    "/showroom/": "Showroom, with a button that loads more",
    "/showroom/paged/": "Showroom, with a next button",
    "/outlet/": "Outlet, a shop with app state and JSON-LD",
    "/api/products": "An API with offsets",
    "/api/graphql": "An API with cursors, which answers a POST",
    "/branches/": "Branches, a table with spans",
    "/trade/": "Trade prices, behind a login",
    "/trade/sheets/": "Data sheets to download",
    "/trade/feed.xml": "A feed of new products",
}


def home(request: Request) -> Response:
    links = "".join(f'<li><a href="{path}">{title}</a></li>' for path, title in SECTIONS.items())
    return page("Demo site", f"<h1>Demo site</h1>\n<ul>{links}</ul>")


def robots(request: Request) -> Response:
    return Response("User-agent: *\nAllow: /\n", media_type="text/plain")


ROUTES: Routes = {
    "/": home,
    r"/robots\.txt": robots,
    **STATIC_ROUTES,
    **Shop(catalogue()).routes(),
    **Showroom(catalogue()).routes(),
    **Board(vacancies()).routes(),
    **Outlet(catalogue()).routes(),
    **Api(catalogue()).routes(),
    **Trade(catalogue()).routes(),
    "/branches/": branches,
    **boards.ROUTES,
}
REDESIGNED: Routes = {**ROUTES, **RedesignedShop(repriced(catalogue())).routes()}
