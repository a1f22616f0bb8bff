"""The outlet: a shop that keeps its lists in app state and its products in JSON-LD."""

import json
from collections.abc import Sequence
from html import escape
from math import ceil
from typing import Any

from demo_site.catalogue import Product
from demo_site.layout import page
from demo_site.routing import NOT_FOUND, Request, Response, Routes

PAGE_SIZE = 8


class Outlet:
    def __init__(self, products: Sequence[Product]) -> None:
        self.products = products
        self.by_sku = {product.sku: product for product in products}

    def routes(self) -> Routes:
        return {"/outlet/": self.list_page, r"/outlet/([\w-]+)/": self.product_page}

    def list_page(self, request: Request) -> Response:
        """The products are only in the page's state, as Next.js leaves them for a browser to draw."""
        number = request.number("page", 1)
        last = ceil(len(self.products) / PAGE_SIZE)
        if number is None or not 1 <= number <= last:
            return NOT_FOUND
        shown = self.products[(number - 1) * PAGE_SIZE : number * PAGE_SIZE]
        props = {
            "menu": [{"title": "Outlet", "href": "/outlet/"}, {"title": "Shop", "href": "/shop/"}],
            "products": [{"title": each.name, "href": f"/outlet/{each.sku}/"} for each in shown],
        }
        state = {"props": {"pageProps": props}, "page": "/outlet"}
        next_link = f'<a rel="next" href="/outlet/?page={number + 1}">Next</a>' if number < last else ""
        content = f"""
    <h1>Outlet</h1>
    <ul id="list"></ul>
    {next_link}
    <script id="__NEXT_DATA__" type="application/json">{in_script(state)}</script>
    <script>{DRAW_THE_LIST}</script>"""
        return page("Outlet", content)

    def product_page(self, request: Request, sku: str) -> Response:
        product = self.by_sku.get(sku)
        if product is None:
            return NOT_FOUND
        content = f"""
    <script type="application/ld+json">{in_script(linked_data(product))}</script>
    <h1>{escape(product.name)}</h1>
    <p class="stock">{product.stock} in stock</p>"""
        return page(product.name, content)


DRAW_THE_LIST = """
      const state = JSON.parse(document.getElementById("__NEXT_DATA__").textContent);
      for (const product of state.props.pageProps.products) {
        const link = document.createElement("a");
        link.href = product.href;
        link.textContent = product.title;
        document.getElementById("list").appendChild(document.createElement("li")).append(link);
      }
"""


def linked_data(product: Product) -> dict[str, Any]:
    """The product among other things that have a name, as on a real site."""
    crumb = {"@type": "ListItem", "position": 1, "name": "Outlet"}
    node: dict[str, Any] = {
        "@type": "Product",
        "brand": {"@id": "#brand"},
        "name": product.name,
        "sku": product.sku,
        "offers": [{"@type": "Offer", "price": str(product.price), "priceCurrency": "GBP"}],
    }
    if product.weight_kg:
        node["weight"] = {"@type": "QuantitativeValue", "value": product.weight_kg, "unitCode": "KGM"}
    graph = [
        {"@type": "BreadcrumbList", "itemListElement": [crumb]},
        {"@type": "Brand", "@id": "#brand", "name": "Plank & Peg"},
        node,
    ]
    return {"@context": "https://schema.org", "@graph": graph}


def in_script(data: Any) -> str:
    """JSON in which no text can end the script."""
    return json.dumps(data).replace("<", "\\u003c")
