"""A GraphQL API that pages by cursor: each POST is the one before it, with a new "after"."""

from collections.abc import AsyncIterator

from scrapy.http import JsonRequest

from example.arguments import DemoSiteSpider
from scrapy_templates import Cursor

QUERY = """query ($after: String) {
  products(after: $after) { edges { node { sku name price tags } } pageInfo { hasNextPage endCursor } }
}"""


class ApiCursorsSpider(DemoSiteSpider):
    name = "api_cursors"

    TEMPLATE = '{"node": {"sku": ${sku}, "name": ${name}, "price": ${price|price}, "tags": [${tags}]}}'
    CLUES = [Cursor("after", '{"hasNextPage": true, "endCursor": ${cursor}}')]

    async def start(self) -> AsyncIterator[JsonRequest]:
        yield JsonRequest(self.url("/api/graphql"), data={"query": QUERY, "variables": {"after": None}})
