"""The shop after a redesign: classes renamed, wrappers added, fields reordered and some prices raised."""

from collections.abc import Sequence
from dataclasses import replace
from html import escape

from demo_site.catalogue import Product
from demo_site.shop import Shop, path, specification


def repriced(products: Sequence[Product]) -> list[Product]:
    return [
        replace(product, price=product.price + 4) if index % 4 == 1 else product
        for index, product in enumerate(products)
    ]


class RedesignedShop(Shop):
    def listing(self, products: Sequence[Product]) -> str:
        return f'<div class="shelf"><ul class="grid">{"".join(map(tile, products))}\n    </ul></div>'

    def details(self, product: Product) -> str:
        return f"""
    <section class="item-view">
      <div class="buy-box">{cost(product)}{labels(product)}</div>
      <header><h1 class="item-name">{escape(product.name)}</h1></header>
      <div class="facts"><table class="fact-sheet">{specification(product)}
      </table></div>
      <div class="blurb"><p>{escape(product.description)}</p></div>
    </section>"""


def tile(product: Product) -> str:
    return f"""
      <li class="tile" data-item="{product.sku}"><div class="tile-body">
        {cost(product)}
        {labels(product)}
        <h2 class="tile-name"><a href="{path(product)}">{escape(product.name)}</a></h2>
      </div></li>"""


def cost(product: Product) -> str:
    old = f' <del class="cost-before">£{product.old_price:,}</del>' if product.old_price else ""
    return f'<div class="cost"><span class="cost-now">£{product.price:,}</span>{old}</div>'


def labels(product: Product) -> str:
    marks = " ".join(f'<em class="label">{escape(tag)}</em>' for tag in product.tags)
    return f'<p class="labels">{marks}</p>' if marks else ""
