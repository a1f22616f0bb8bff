"""Small pages, and a way to point into them."""

import json

from scrapy_templates import Learner, Place

GOODS = [("Pen", "£2.50"), ("Ink", "£4.00"), ("Pad", "£1.20"), ("Nib", "£0.80"), ("Clip", "£0.10")]


def product(name, price, more=""):
    cost = f'<span class="price">{price}</span>' if price else ""
    return f'<li class="product"><h3><a href="/p/{name.lower()}">{name}</a></h3>{cost}{more}</li>'


def shop(rows=None, heading="Stationery"):
    rows = rows or [product(*good) for good in GOODS]
    return (
        '<html><body><nav><ul><li><a href="/">Home</a></li><li><a href="/help">Help</a></li></ul></nav>'
        f'<h1>{heading}</h1><ul class="goods">{"".join(rows)}</ul><footer>Acme</footer></body></html>'
    )


def detail(name="Oak desk", price='<p class="price">£90.00</p>', weight="9 kg", tags=("oak", "desk", "big")):
    links = "".join(f'<a class="tag" href="/t/{tag}">{tag}</a>' for tag in tags)
    return (
        f'<html><body><nav><a href="/">Home</a></nav><main><h1>{name}</h1>{price}<table>'
        f"<tr><th>Colour</th><td>Brown</td></tr><tr><th>Weight</th><td>{weight}</td></tr>"
        f'<tr><th>Maker</th><td>Kiln</td></tr></table><div class="tags">{links}</div></main></body></html>'
    )


def with_data(page, data):
    return page.replace("</body>", f'<script type="application/ld+json">{json.dumps(data)}</script></body>')


def at(markup, written, page=0, **more):
    """The place of the element whose tag, or whose text, starts with what is written."""
    return Place(page, markup.rindex("<", 0, markup.index(written) + 1), **more)


def taught_shop(*more_pages, page=None):
    page = page or shop()
    learner = Learner([page, *more_pages])
    learner.pick(at(page, "Pen<"), "name")
    learner.pick(at(page, "£2.50"), "price")
    return learner


def column(learner, field, page=0):
    return [record[field] for record in learner.records(page)]
