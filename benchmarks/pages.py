"""The demo shop's pages, inside as much menu, script and footer as a real shop has."""

import json
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parent.parent / "example_project"))

from demo_site.catalogue import product
from demo_site.layout import page
from demo_site.shop import Shop, card, details, pager

URL = "https://shop.example/shop/page/2/"
COUNT = 10


def menu(name, size):
    entries = (
        f'<li class="{name}-entry"><a class="{name}-link" href="/{name}/{n}/" data-track="{name}">'
        f'<span class="label">{product(n).name}</span></a></li>\n'
        for n in range(size)
    )
    return f'<div class="{name}"><ul>{"".join(entries)}</ul></div>'


@cache
def surroundings(times):
    """What stands before and after a page's content: about 50 kB, so many times."""
    state = json.dumps([{"sku": product(n).sku, "about": product(n).description} for n in range(150 * times)])
    return f"<script>state = {state}</script>{menu('menu', 200 * times)}", menu("foot", 80 * times)


def dressed(content):
    return page("Shop", content.join(surroundings(1))).text


class LargeShop(Shop):
    """The demo shop, with just over 200 kB in each page."""

    def list_page(self, request, digits="1"):
        return self.enlarged(super().list_page(request, digits))

    def product_page(self, request, sku):
        return self.enlarged(super().product_page(request, sku))

    def enlarged(self, response):
        before, after = surroundings(4)
        text = response.text.replace("<main", f"{before}<main").replace("</main>", f"</main>{after}")
        return replace(response, text=text)


def detail_pages():
    return [dressed(details(product(n))) for n in range(COUNT)]


def list_page(size, first=0):
    cards = "".join(card(product(n)) for n in range(first, first + size))
    return dressed(f'<section class="products">{cards}</section>{pager(2, 9)}')


def list_pages():
    return [list_page(40, 40 * n) for n in range(COUNT)]
