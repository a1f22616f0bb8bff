"""JSON in pages: the outlet's lists come from app state, and its products from JSON-LD and markup."""

from typing import Any

from example.arguments import DemoSiteSpider
from scrapy_templates import Info, Next, Theme

PRODUCT = """
    <anywhere>
      {"@type": "Product", "sku": ${sku}, "brand": {"name": ${brand}},
       "offers": {"price": ${price|price:.}}, "weight"?: {"value": ${weight_kg}}}
    </anywhere>
    <anywhere><p class="stock">${stock|number}</p></anywhere>
"""


class OutletSpider(DemoSiteSpider):
    name = "outlet"

    TEMPLATE = '{"products": [{"title": ${name}, "href": ${url|url}}]}'
    CLUES = [Next(), Info("url", theme="product", merge=True)]
    THEMES = {"product": Theme(template=PRODUCT)}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.start_urls = [self.url("/outlet/")]
