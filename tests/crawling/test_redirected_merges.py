"""A real crawl: a record takes its details only from a page that is about it."""

import pytest

from tests.support.processes import run_spider
from tests.support.server import redirect

OTHERS = [("Stapler", "wrong"), ("Ruler", "wrong")]


def page(heading, *products):
    cards = "".join(f"<div><h2>{name}</h2><i>{weight}</i></div>" for name, weight in products)
    return f"<title>{heading} | Shop</title><h1>{heading}</h1>{cards}"


# Each product's name, its link, and where that redirects to.
MOVED = [
    ("Slash", "/p/slash", "/p/slash/"),
    ("Locale", "/p/11", "/en-gb/p/11"),
    ("Slug added", "/p/12", "/p/12-anything"),
    ("From query", "/item.php?id=9913", "/goods/thing-9913"),
    ("To query", "/p/9914", "/show?id=9914"),
    ("New folder", "/p/some-thing", "/collections/office/products/some-thing"),
    ("Crème Pen", "/p/15", "/goods/creme-pen"),
    ("Opaque", "/p/16", "/x9f3"),
    ("Slug dropped", "/p/17/old-slug", "/p/17"),
    ("Tracked", "/p/18?utm_source=list", "/p/18"),
    ("A Long Na...", "/p/19", "/z77"),
]
GONE = [
    ("Category", "/p/21", "/office", page("Office", *OTHERS)),
    ("Same category", "/p/22", "/office", page("Office", *OTHERS)),
    ("Lone", "/p/23", "/desks", page("Desks", OTHERS[0])),
    ("Parent", "/chairs/oak-chair", "/chairs/", page("Chairs", OTHERS[0])),
    ("Home", "/p/25", "/", page("Welcome", *OTHERS)),
    ("Searched", "/p/searched", "/find?q=searched", page("Searched", *OTHERS)),
    ("Sought", "/p/sought", "/search/sought", page("Results for Sought", OTHERS[0])),
    ("Missing", "/p/128", "/oops?from=/p/128", page("Missing is sold out", OTHERS[0])),
    ("Same number", "/p/129", "/category/129", page("Tools", *OTHERS)),
    ("Replaced", "/p/30", "/p/31", page("Stapler", *OTHERS)),
    ("Query lost", "/view.php?id=32", "/view.php", page("All", *OTHERS)),
    ("Shared ending", "/p/33/specs", "/p/34/specs", page("Stapler", OTHERS[0])),
    ("Back", "/p/35", "/list", None),
]
NOWHERE = {"Hash": "#", "Anchor": "#top", "Self": "/list", "Root": "/"}


@pytest.mark.parametrize("name_field", ["name", "heading", None], ids=["shared", "renamed", "absent"])
def test_only_the_record_s_own_page_is_merged(site, tmp_path, name_field):
    links = dict(NOWHERE)
    for name, link, target in MOVED:
        links[name] = link
        full_name = name.replace("Na...", "Name")
        site.pages |= {link: redirect(target), target: page(full_name, (full_name, "right"), *OTHERS)}
    for name, link, target, body in GONE:
        links[name] = link
        site.pages |= {link: redirect(target), target: body}
    rows = "".join(f'<li><a href="{link}">{name}</a></li>' for name, link in links.items())
    site.pages["/list"] = page("Everything", *OTHERS) + rows
    heading = f"${{{name_field}}}" if name_field else "..."
    source = f"""
        import scrapy
        from scrapy_templates import Info, Theme

        class Shop(scrapy.Spider):
            name = "shop"
            start_urls = [{site.url("/list")!r}]
            TEMPLATE = '<li><a href="${{url|url}}">${{name}}</a></li>'
            CLUES = [Info("url", theme="product", merge=True)]
            THEMES = {{"product": Theme("<div><h2>{heading}</h2><i>${{weight}}</i></div>")}}
    """
    crawl = run_spider(tmp_path, source)
    unmerged = [*NOWHERE, *(name for name, *_ in GONE)]
    assert len(crawl.items) == len(links)
    assert sorted(item["name"] for item in crawl.items if item["weight"] is None) == sorted(unmerged)
    assert [item["weight"] for item in crawl.items if item["weight"]] == ["right"] * len(MOVED)
    assert len(crawl.complaints) == crawl.theme_stats()["unmerged"] == len(unmerged)
    assert f'{site.url("/p/21")} (theme "product"): it redirects to {site.url("/office")}, which' in crawl.log


def test_links_to_the_same_page_and_to_other_subjects(site, tmp_path):
    def product(name, seller, link):
        return f'<h1>{name}</h1><p><a href="{link}">{seller}</a></p><h3 id="own">on the page</h3>'

    names = {"Red": "/red", "Blue": "/blue", "Green": "/green", "Grey": "/grey", "Pink": "/1"}
    variants = "".join(f'<li><a href="{link}">{name}</a></li>' for name, link in names.items())
    site.pages = {
        "/red": product("Red", "Acme", "/s/1") + variants,
        "/blue": product("Blue", "Nobody", "#"),
        "/green": product("Green", "Us", "#own"),
        "/grey": product("Grey", "Closed Ltd", "/s/2"),
        "/1": redirect("/2"),
        "/2": product("Hot Pink", "Acme", "/s/1"),
        "/s/1": redirect("/sellers/x1"),
        "/s/2": redirect("/sellers/x1"),
        "/sellers/x1": "<h1>Acme</h1><h3>Leeds</h3>",
    }
    source = f"""
        import scrapy
        from scrapy_templates import Info, Theme

        class Shop(scrapy.Spider):
            name = "shop"
            start_urls = [{site.url("/red")!r}]
            TEMPLATE = '<li><a href="${{url}}">${{name}}</a></li>'
            CLUES = [Info("url", theme="product", merge=True)]
            THEMES = {{
                "product": Theme(
                    '<h1>${{title}}</h1><p><a href="${{seller_url}}">${{seller}}</a></p>',
                    clues=[Info("seller_url", theme="seller", merge=True)],
                ),
                "seller": Theme("<h3>${{town}}</h3>"),
            }}
    """
    crawl = run_spider(tmp_path, source)
    assert {item["name"]: (item["title"], item["town"]) for item in crawl.items} == {
        "Red": ("Red", "Leeds"),
        "Blue": ("Blue", None),
        "Green": ("Green", "on the page"),
        "Grey": ("Grey", None),
        "Pink": ("Hot Pink", "Leeds"),
    }
    assert (crawl.theme_stats()["doubtful_merges"], len(crawl.complaints)) == (1, 3)
