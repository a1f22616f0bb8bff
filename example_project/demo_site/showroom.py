"""The showroom: the shop's products in lists that only JavaScript fills and pages."""

import json
from collections.abc import Sequence

from demo_site.catalogue import Product
from demo_site.layout import page
from demo_site.routing import Request, Response, Routes
from demo_site.shop import PAGE_SIZE, card

SCRIPT = """
const list = document.querySelector(".products"), button = document.querySelector("main > button");
let next = 1;
async function load() {
  button.disabled = true;
  const batch = await (await fetch(`/showroom/batch/${next}.json`)).json();
  if (button.id == "next") list.replaceChildren();
  list.insertAdjacentHTML("beforeend", batch.cards);
  next = batch.next;
  button.disabled = !next;
}
button.onclick = load;
load();
"""


class Showroom:
    def __init__(self, products: Sequence[Product]) -> None:
        self.products = products

    def routes(self) -> Routes:
        return {
            "/showroom/": lambda request: list_page('<button id="more">Load more</button>'),
            "/showroom/paged/": lambda request: list_page('<button id="next">Next</button>'),
            r"/showroom/batch/([1-9]\d{0,8})\.json": self.batch,
        }

    def batch(self, request: Request, digits: str) -> Response:
        end = int(digits) * PAGE_SIZE
        cards = "".join(map(card, self.products[end - PAGE_SIZE : end]))
        following = int(digits) + 1 if end < len(self.products) else None
        return Response(json.dumps({"cards": cards, "next": following}), media_type="application/json")


def list_page(button: str) -> Response:
    content = f'<h1>Showroom</h1>\n<section class="products"></section>\n{button}\n<script>{SCRIPT}</script>'
    return page("Showroom", content)
