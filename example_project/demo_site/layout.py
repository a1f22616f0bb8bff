"""The markup that surrounds every page, and the files that it links to."""

from html import escape
from pathlib import Path

from demo_site.routing import Response, Routes

STATIC = Path(__file__).with_name("static")
# Enough to lay out a page where the style sheet is not loaded, as in a match report.
STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; max-width: 60rem; margin: auto; padding: 1rem }
nav ul, .pager, .products { display: flex; flex-wrap: wrap; gap: 1rem; padding: 0; list-style: none }
.card { width: 12rem; padding: 0 1rem 1rem; border: 1px solid #ccc }
.price { font-weight: bold }
.tag { padding: 0 .4rem; background: #eee }
th { padding-right: 2rem; text-align: left }
"""


def page(title: str, content: str) -> Response:
    return Response(f"""<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>{escape(title)} | Plank &amp; Peg</title>
  <style>{STYLE}</style>
  <link rel="stylesheet" href="/static/site.css">
  <script>window.emptyBasket = '<p class="price">£0.00</p>';</script>
</head>
<body>
  <header class="masthead">
    <nav><ul><li><a href="/">Plank &amp; Peg</a></li><li><a href="/shop/">Shop</a></li></ul></nav>
    <p class="notice">Free delivery over <span class="price">£50.00</span></p>
  </header>
  <!-- <h1>Winter sale</h1> -->
  <main id="content">
{content}
  </main>
  <footer><small>A made-up site, for trying scrapy-templates.</small></footer>
</body>
</html>
""")


def static_file(name: str, media_type: str) -> Response:
    return Response((STATIC / name).read_text("utf-8"), media_type=media_type)


STATIC_ROUTES: Routes = {
    r"/static/site\.css": lambda request: static_file("site.css", "text/css"),
    r"/static/logo\.svg": lambda request: static_file("logo.svg", "image/svg+xml"),
}
