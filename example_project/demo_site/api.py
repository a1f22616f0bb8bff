"""Two JSON APIs over the catalogue: one pages by offset, and one by a cursor in a POST body."""

import json
from base64 import urlsafe_b64encode
from collections.abc import Sequence
from typing import Any

from demo_site.catalogue import Product
from demo_site.routing import Request, Response, Routes

PAGE_SIZE = 8


class Api:
    def __init__(self, products: Sequence[Product]) -> None:
        self.products = products
        # Where the page after each cursor starts.
        self.starts: dict[str | None, int] = {None: 0}
        self.starts.update({cursor(product): place for place, product in enumerate(products, 1)})

    def routes(self) -> Routes:
        return {"/api/products": self.by_offset, "/api/graphql": self.by_cursor}

    def by_offset(self, request: Request) -> Response:
        """Past the last product, the results are empty."""
        offset = request.number("offset", 0)
        if offset is None:
            return as_json({"error": "offset must be a whole number"}, status=400)
        shown = self.products[offset : offset + PAGE_SIZE]
        return as_json({"offset": offset, "total": len(self.products), "results": list(map(fields, shown))})

    def by_cursor(self, request: Request) -> Response:
        """Answers as a GraphQL connection does. Whatever the query, it gives the same fields."""
        try:
            start = self.starts[json.loads(request.body)["variables"].get("after")]
        except (ValueError, LookupError, TypeError, AttributeError):
            message = 'POST {"variables": {"after": null}}, or a cursor in place of null'
            return as_json({"errors": [{"message": message}]}, status=400)
        shown = self.products[start : start + PAGE_SIZE]
        connection = {
            "edges": [{"cursor": cursor(product), "node": fields(product)} for product in shown],
            "pageInfo": {
                "hasNextPage": start + PAGE_SIZE < len(self.products),
                "endCursor": cursor(shown[-1]) if shown else None,
            },
        }
        return as_json({"data": {"products": connection}})


def cursor(product: Product) -> str:
    return urlsafe_b64encode(product.sku.encode()).decode()


def fields(product: Product) -> dict[str, Any]:
    return {"sku": product.sku, "name": product.name, "price": float(product.price), "tags": product.tags}


def as_json(data: Any, status: int = 200) -> Response:
    return Response(json.dumps(data), status, media_type="application/json")
