"""What extraction.py times: pages, our way to read them, and the selectors that give the same records."""

import gzip
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import urljoin

import pages
from peers import Field, peers
from scrapy.http import HtmlResponse
from spiders import NextByTemplate, amount

from scrapy_templates import Frame, Next, Pattern, Template, learn
from scrapy_templates.template import engine


class Workload(NamedTuple):
    name: str
    pages: list[str]
    ours: Callable
    peers: dict[str, Callable]
    has_records: bool = True


def response_of(body):
    return HtmlResponse(pages.URL, body=body, encoding="utf-8")


def extracting(extractor):
    """The rust engine prefers a response's bytes, and all else prefers the text."""

    def read(text, body):
        prefers_bytes = engine.current == "rust" and isinstance(extractor, Template)
        return extractor.extract(response_of(body) if prefers_bytes else text, pages.URL)

    return read


def following(clue):
    return lambda text, body: [{"url": url} for url in clue.links(response_of(body))]


def link(css):
    return Field(css, "href", convert=lambda href: urljoin(pages.URL, href))


DETAIL = Template("""
    <div class="product-page">
      <h1>${name}</h1><p class="price">${price}</p><div id="description"><p>${about}</p></div>
    </div>""")
DETAIL_PEERS = peers(None, name=Field("h1"), price=Field("p.price"), about=Field("#description p"))
LIST = Template("""
    <article class="product"><h3><a href="${path}">${name}</a></h3><p class="price">${price}</p></article>""")
LIST_PEERS = peers("article.product", path=Field("h3 a", "href"), name=Field("h3 a"), price=Field("p.price"))
FILTERED_PEERS = peers(
    "article.product",
    url=link("h3 a"),
    name=Field("h3 a"),
    old_price=Field("s", convert=amount),
    price=Field("p.price", convert=amount),
    tags=Field("span.tag", many=True),
)
CARD = [["A", "url", "name"], ["TAG", "p", "price"]]
FRAME = Frame(["HTML", [["HIT*", [["TAG", "article", CARD]]]]])
FRAME_PEERS = peers("article.product", url=link("h3 a"), name=Field("h3 a"), price=Field("p.price"))


def made_up():
    details, lists = pages.detail_pages(), pages.list_pages()
    learned = learn([(page, DETAIL.first(page)) for page in details[:3]])
    filtered = Template(NextByTemplate.TEMPLATE)
    return [
        Workload("detail", details, extracting(DETAIL), DETAIL_PEERS),
        Workload("list", lists, extracting(LIST), LIST_PEERS),
        Workload("filters and repeats", lists, extracting(filtered), FILTERED_PEERS),
        Workload("no match", details, extracting(LIST), LIST_PEERS, has_records=False),
        Workload("learned template", details[3:], extracting(learned), DETAIL_PEERS),
        Workload("frame", lists, extracting(FRAME), FRAME_PEERS),
        Workload("Next()", lists, following(Next()), peers("li.next", url=link("a"))),
        Workload("Pattern", lists, following(Pattern("/shop/product/")), peers("h3", url=link("a"))),
    ]


REAL_SITES = {
    "detail/swde-book-booksamillion": (
        '<div class="details"><h2>${title}<span class="subtitle">${binding}</span></h2></div>',
        peers(None, title=Field("div.details > h2"), binding=Field("div.details > h2 > span.subtitle")),
    ),
    "detail/zyte-ikea.com": (
        """<anywhere><meta property="og:title" content="${title}"></anywhere>
           <anywhere><span class="range-revamp-product-identifier__number">${number}</span></anywhere>""",
        peers(
            None,
            title=Field('meta[property="og:title"]', "content"),
            number=Field("span.range-revamp-product-identifier__number"),
        ),
    ),
    "lists/books-toscrape": (
        """<article class="product_pod">
             <h3><a href="${path}" title="${title}"></a></h3><p class="price_color">${price}</p>
           </article>""",
        peers(
            "article.product_pod",
            path=Field("h3 a", "href"),
            title=Field("h3 a", "title"),
            price=Field("p.price_color"),
        ),
    ),
}


def real(corpus):
    for site, (source, engines) in REAL_SITES.items():
        files = sorted((corpus / site).glob("*.html.gz"))[:20]
        if not files:
            raise SystemExit(f"No *.html.gz pages in {corpus / site}")
        texts = [gzip.decompress(file.read_bytes()).decode() for file in files]
        yield Workload(site, texts, extracting(Template(source)), engines)
