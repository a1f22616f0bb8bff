"""Three crawls of the demo shop, each written with a template and by hand. crawl.py runs them."""

from decimal import Decimal

import scrapy

from scrapy_templates import Next, Pattern, Theme

WITH_ADDON = {"ADDONS": {"scrapy_templates.Addon": 500}}


def amount(text):
    return text and Decimal(text.lstrip("£").replace(",", ""))


class NextByTemplate(scrapy.Spider):
    name = "next_by_template"
    custom_settings = WITH_ADDON
    TEMPLATE = """
        <article class="product">
          <h3><a href="${url|url}">${name}</a></h3>
          <optional><s>${old_price|price}</s></optional>
          <p class="price">${price|price}</p>
          <repeat><span class="tag">${tags}</span></repeat>
        </article>"""
    CLUES = [Next()]


class NextByHand(scrapy.Spider):
    name = "next_by_hand"
    links = "li.next a::attr(href)"

    def parse(self, response):
        for card in response.css("article.product"):
            yield {
                "url": response.urljoin(card.css("h3 a::attr(href)").get()),
                "name": card.css("h3 a::text").get(),
                "old_price": amount(card.css("s::text").get()),
                "price": amount(card.css("p.price::text").get()),
                "tags": card.css("span.tag::text").getall(),
            }
        yield from response.follow_all(css=self.links)


class PatternByTemplate(NextByTemplate):
    name = "pattern_by_template"
    CLUES = [Pattern("/shop/page/")]


class PatternByHand(NextByHand):
    name = "pattern_by_hand"
    links = 'a[href^="/shop/page/"]::attr(href)'


class DetailsByTemplate(scrapy.Spider):
    name = "details_by_template"
    custom_settings = WITH_ADDON
    CLUES = [Next(), Pattern("/shop/product/", theme="product")]
    THEMES = {
        "product": Theme(
            template="""
            <div class="product-page">
              <h1>${name}</h1>
              <optional><s>${old_price|price}</s></optional>
              <p class="price">${price|price}</p>
              <div id="description"><p>${description}</p></div>
              <repeat><span class="tag">${tags}</span></repeat>
              <th>SKU</th><td>${sku}</td>
              <optional><th>Weight</th><td>${weight}</td></optional>
            </div>"""
        )
    }


class DetailsByHand(scrapy.Spider):
    name = "details_by_hand"

    def parse(self, response):
        yield from response.follow_all(css="li.next a::attr(href)")
        yield from response.follow_all(css="h3 a::attr(href)", callback=self.parse_product)

    def parse_product(self, response):
        product = response.css("div.product-page")
        yield {
            "name": product.css("h1::text").get(),
            "old_price": amount(product.css("s::text").get()),
            "price": amount(product.css("p.price::text").get()),
            "description": product.css("#description p::text").get(),
            "tags": product.css("span.tag::text").getall(),
            "sku": product.xpath('.//th[.="SKU"]/following-sibling::td/text()').get(),
            "weight": product.xpath('.//th[.="Weight"]/following-sibling::td/text()').get(),
        }
