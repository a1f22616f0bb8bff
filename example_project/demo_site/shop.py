"""The shop: list pages with a pager, a page and a picture for each product, and a sitemap."""

from collections.abc import Sequence
from html import escape
from math import ceil

from demo_site.catalogue import Product
from demo_site.layout import page
from demo_site.pictures import picture
from demo_site.routing import NOT_FOUND, Request, Response, Routes

PAGE_SIZE = 8


class Shop:
    def __init__(self, products: Sequence[Product]) -> None:
        self.products = products
        self.by_sku = {product.sku: product for product in products}
        self.last_page = ceil(len(products) / PAGE_SIZE)

    def routes(self) -> Routes:
        return {
            "/shop/": self.list_page,
            r"/shop/page/(\d{1,9})/": self.list_page,
            r"/shop/product/([\w-]+)/": self.product_page,
            r"/shop/pictures/([\w-]+)\.svg": self.product_picture,
            r"/shop/sitemap\.xml": self.sitemap,
        }

    def list_page(self, request: Request, digits: str = "1") -> Response:
        number = int(digits)
        if not 1 <= number <= self.last_page:
            return NOT_FOUND
        shown = self.products[(number - 1) * PAGE_SIZE : number * PAGE_SIZE]
        content = f"""
    <h1>Furniture</h1>
    <p class="result-count">{len(self.products)} products</p>
    {self.listing(shown)}
    {pager(number, self.last_page)}"""
        return page("Furniture", content)

    def product_page(self, request: Request, sku: str) -> Response:
        product = self.by_sku.get(sku)
        return page(product.name, self.details(product)) if product else NOT_FOUND

    def product_picture(self, request: Request, sku: str) -> Response:
        product = self.by_sku.get(sku)
        return Response(picture(product), media_type="image/svg+xml") if product else NOT_FOUND

    def listing(self, products: Sequence[Product]) -> str:
        return f'<section class="products">{"".join(map(card, products))}\n    </section>'

    def details(self, product: Product) -> str:
        return details(product)

    def sitemap(self, request: Request) -> Response:
        urls = "".join(f"<url><loc>{request.origin}{path(product)}</loc></url>" for product in self.products)
        urlset = f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{urls}</urlset>'
        return Response(f'<?xml version="1.0" encoding="UTF-8"?>\n{urlset}', media_type="application/xml")


def path(product: Product) -> str:
    return f"/shop/product/{product.sku}/"


def card(product: Product) -> str:
    return f"""
      <article class="card product{" on-sale" if product.old_price else ""}" data-sku="{product.sku}">
        {photo(product)}
        <h3 class="card-title"><a href="{path(product)}">{escape(product.name)}</a></h3>
        {prices(product)}
        {tags(product)}
        <button type="button" class="btn"{"" if product.stock else " disabled"}>Add to basket</button>
      </article>"""


def details(product: Product) -> str:
    return f"""
    <div class="product-page">
      {photo(product)}
      <h1>{escape(product.name)}</h1>
      {prices(product)}
      <div id="description"><p>{escape(product.description)}</p></div>
      {tags(product)}
      <h2>Specification</h2>
      <table class="specs striped">{specification(product)}
      </table>
    </div>"""


def photo(product: Product) -> str:
    return f'<img class="photo" src="/shop/pictures/{product.sku}.svg" alt="" width="160" height="108">'


def prices(product: Product) -> str:
    old = f'<s class="was">£{product.old_price:,}</s> ' if product.old_price else ""
    return f'<div class="pricing">{old}<p class="price">£{product.price:,}</p></div>'


def tags(product: Product) -> str:
    spans = " ".join(f'<span class="tag">{escape(tag)}</span>' for tag in product.tags)
    return f'<div class="tags">{spans}</div>' if spans else ""


def specification(product: Product) -> str:
    rows = {
        "SKU": product.sku,
        "Material": product.material,
        "Weight": f"{product.weight_kg} kg" if product.weight_kg else None,
        "Availability": f"{product.stock} in stock",
        "Added": f"{product.added.day} {product.added:%B %Y}",
    }
    return "".join(
        f"\n        <tr><th>{label}</th><td>{escape(value)}</td></tr>"
        for label, value in rows.items()
        if value
    )


def pager(number: int, last: int) -> str:
    entries = [f'<li class="current">Page {number} of {last}</li>']
    if number > 1:
        previous = "/shop/" if number == 2 else f"/shop/page/{number - 1}/"
        entries.insert(0, f'<li class="previous"><a href="{previous}">&larr; Previous</a></li>')
    if number < last:
        entries.append(f'<li class="next"><a href="/shop/page/{number + 1}/">Next &rarr;</a></li>')
    return f'<ul class="pager">{"".join(entries)}</ul>'
