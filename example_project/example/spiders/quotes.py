"""The list pages of quotes.toscrape.com, a public practice site. Values stay as the page writes them."""

from example.arguments import PracticeSiteSpider


class QuotesSpider(PracticeSiteSpider):
    name = "quotes"
    start_urls = [f"https://quotes.toscrape.com/page/{number}/" for number in range(1, 11)]

    TEMPLATE = """
        <div class="quote">
          <span class="text">${text}</span>
          <small class="author">${author}</small>
          <a href="${author_url}">(about)</a>
        </div>
    """
