"""A small shop, and a user who works in a session as the front end does."""

import json
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

from scrapy import Request
from scrapy.http import HtmlResponse, TextResponse

from scrapy_templates import PageRequest, TemplatesError
from scrapy_templates.picker.session import Project, Session
from scrapy_templates.saving import FetchedPage

GOODS = ["Pen", "Ink", "Pad", "Nib", "Map", "Cup", "Jar", "Box"]


def row(name, price=None):
    price = f'<b class="price">£{GOODS.index(name) + 1}.50</b>' if price is None else price
    return (
        f'<li class="item" data-sku="S-{name}"><img src="/{name}.png">'
        f'<a href="/p/{name.lower()}"><span class="name">{name}</span></a> {price}</li>'
    )


def listing(rows, pager=""):
    return f"<html><title>Shop</title><h1>Stationery</h1><ul>{''.join(rows)}</ul>{pager}</html>"


def product(name):
    number = GOODS.index(name) + 1
    facts = f"<tr><th>Weight</th><td>{number}0 g</td></tr><tr><th>Colour</th><td>red</td></tr>"
    return f'<html><h1>{name}</h1><p class="price">£{number}.00</p><table>{facts}</table></html>'


def shop():
    pager = '<a href="/?page=2" rel="next">Next</a> <a href="/archive">Archive</a>'
    pages = {"/": listing(map(row, GOODS[:4]), pager), "/?page=2": listing(map(row, GOODS[4:]))}
    pages["/archive"] = listing(map(row, GOODS[6:]))
    return pages | {f"/p/{name.lower()}": product(name) for name in GOODS}


class PlainFetcher:
    def __init__(self):
        self.named_by = []

    def fetch(self, request, named_by):
        self.named_by.append(named_by)
        try:
            with build_opener(ProxyHandler({})).open(request.url) as reply:
                kind, body = reply.headers["Content-Type"], reply.read()
        except HTTPError as error:
            error.close()
            raise TemplatesError(f"cannot fetch {request.url}: status {error.code}") from None
        cls = HtmlResponse if "html" in kind else TextResponse
        return cls(request.url, body=body, headers={"Content-Type": kind}, request=Request(request.url))


class User:
    def __init__(self, folder, *urls, **project):
        self.fetcher = PlainFetcher()
        self.session = Session(self.fetcher, Project(folder, **project))
        for request in map(PageRequest, urls):
            self.session.add_page(FetchedPage(request, self.fetcher.fetch(request, None)))

    @property
    def state(self):
        return json.loads(json.dumps(self.session.state()))

    def at(self, markup, **more):
        """The place of the element whose tag starts this markup, on the page that is shown."""
        return {"start": self.session.page(self.state["page"]["id"]).text.index(markup), **more}

    def do(self, action, /, **arguments):
        answer = json.loads(json.dumps(self.session.act(action, arguments)))
        assert "error" not in answer, answer["error"]
        return answer

    def ask(self, action, /, **arguments):
        return self.do(action, **arguments)["result"]

    def refused(self, action, /, **arguments):
        """Return the message, having checked that nothing changed."""
        before = self.state
        answer = self.session.act(action, arguments)
        assert list(answer) == ["error"]
        assert self.state == before
        return answer["error"]

    def click(self, markup, field=None, attribute=None, **more):
        return self.ask("pick", place=self.at(markup, attribute=attribute), field=field, **more)["field"]

    def column(self, field):
        return [each["cells"][field]["text"] for each in self.state["rows"]]

    @property
    def fields(self):
        return [field["name"] for field in self.state["fields"]]

    def pick_list_with_details(self):
        self.click('<span class="name">')
        self.click('<a href="/p/pen"', attribute="href")
        self.do("open_detail", field="url")
        self.click("<td>10 g")
