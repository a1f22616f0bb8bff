"""The trade area: a price list behind a login, with a data sheet for each product, and a feed."""

from collections.abc import Sequence
from html import escape

from demo_site.catalogue import Product
from demo_site.layout import page
from demo_site.routing import NOT_FOUND, Request, Response, Routes

# Made up, and shown on the login page for anyone to use.
USER, PASSWORD, SESSION = "demo", "demo", "demo-session"
LOGIN_FORM = f"""
    <h1>Trade login</h1>
    <p>Sign in as {USER}, with the password {PASSWORD}.</p>
    <form method="post" action="/trade/login">
      <input name="user"> <input name="password" type="password"> <button>Sign in</button>
    </form>"""


class Trade:
    def __init__(self, products: Sequence[Product]) -> None:
        self.products = products
        self.by_sku = {product.sku: product for product in products}

    def routes(self) -> Routes:
        return {
            "/trade/": self.price_list,
            "/trade/login": self.login,
            "/trade/sheets/": self.sheets,
            r"/trade/sheets/([\w-]+)\.txt": self.sheet,
            r"/trade/feed\.xml": self.feed,
        }

    def login(self, request: Request) -> Response:
        if request.fields() != {"user": [USER], "password": [PASSWORD]}:
            return page("Trade login", LOGIN_FORM)
        return Response("", status=303, headers={"Location": "/trade/"}, cookies={"session": SESSION})

    def price_list(self, request: Request) -> Response:
        if request.cookies.get("session") != SESSION:
            return page("Trade login", LOGIN_FORM)
        lines = "".join(
            f'\n<li class="line"><b>{escape(each.name)}</b> <i>£{each.price:,}</i></li>'
            for each in self.products
        )
        return page("Trade prices", f"<h1>Trade prices</h1>\n<ul>{lines}</ul>")

    def sheets(self, request: Request) -> Response:
        links = "".join(
            f'\n<li><a class="sheet" href="{each.sku}.txt">{escape(each.name)}</a></li>'
            for each in self.products
        )
        return page("Data sheets", f"<h1>Data sheets</h1>\n<ul>{links}</ul>")

    def sheet(self, request: Request, sku: str) -> Response:
        product = self.by_sku.get(sku)
        return Response(product.description, media_type="text/plain") if product else NOT_FOUND

    def feed(self, request: Request) -> Response:
        items = "".join(
            f"\n<item><title>{escape(each.name)}</title><link>{request.origin}/shop/product/{each.sku}/</link>"
            f"<pubDate>{each.added:%a, %d %b %Y} 09:00:00 GMT</pubDate></item>"
            for each in self.products
        )
        channel = f"<channel><title>New at Plank &amp; Peg</title>{items}\n</channel>"
        rss = f'<?xml version="1.0" encoding="UTF-8"?>\n<rss version="2.0">{channel}</rss>'
        return Response(rss, media_type="application/rss+xml")
