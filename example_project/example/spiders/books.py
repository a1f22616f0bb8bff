"""The list pages of books.toscrape.com, a public practice site. Values stay as the page writes them."""

from example.arguments import PracticeSiteSpider


class BooksSpider(PracticeSiteSpider):
    name = "books"
    start_urls = [f"https://books.toscrape.com/catalogue/page-{number}.html" for number in range(1, 51)]

    # The link's text is cut short, so the title comes from its attribute.
    TEMPLATE = """
        <article class="product_pod">
          <img src="${image}">
          <h3><a href="${url}" title="${title}"></a></h3>
          <p class="price_color">${price}</p>
        </article>
    """
