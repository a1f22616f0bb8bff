"""From an empty folder to a crawl, and through a redesign, with real processes."""

import pytest
from scrapy.http import HtmlResponse

from demo_site import serve
from demo_site.catalogue import catalogue
from demo_site.redesign import repriced
from demo_site.routing import Request, respond
from demo_site.sections import REDESIGNED, ROUTES
from scrapy_templates import TemplatesError
from scrapy_templates.commands.new.start_page import template_for
from tests.support.processes import crawl, scrapy

QUICK = ("-s", "DOWNLOAD_DELAY=0", "-s", "TELNETCONSOLE_ENABLED=0", "-s", "REMOTE_CONTROL_ENABLED=0")


def items_of(products):
    return [{"name": product.name, "price": f"£{product.price:,}"} for product in products]


def test_a_new_spider_crawls_the_shop_and_is_mended_after_a_redesign(tmp_path):
    def templates(*arguments):
        return scrapy("templates", *arguments, *QUICK, cwd=tmp_path)

    def run():
        return crawl("crawl", "shop", cwd=tmp_path, flags=QUICK, settings={"TEMPLATE_MAX_UNMATCHED": 1})

    assert scrapy("startproject", "store", ".", cwd=tmp_path).returncode == 0
    template, routes = tmp_path / "store/spiders/templates/shop.html", dict(ROUTES)
    with serve(routes) as site:
        made = templates("new", "shop", f"{site}/shop/", "name=Oak desk", "price=£249.00")
        assert made.returncode == 0, made.stderr
        with (tmp_path / "store/settings.py").open("a") as settings:
            settings.write(made.stderr.partition("add to settings.py: ")[2].splitlines()[0])
        assert run().items == items_of(catalogue())

        routes.update(REDESIGNED)
        drifted = run()
        assert (drifted.stats["finish_reason"], drifted.items) == ("template_drift", [])
        checked = templates("check", "--live")
        assert checked.returncode == 1
        assert "template line 1" in checked.stderr
        assert template.read_text().splitlines()[0] in checked.stderr

        repaired = templates("repair", "shop", "--write")
        assert repaired.returncode == 0, repaired.stderr
        assert "price: 6 of 8 values agree" in repaired.stderr
        assert f"+{template.read_text().splitlines()[0]}" in repaired.stdout
        assert run().items == items_of(repriced(catalogue()))
    assert templates("check").returncode == 0


def test_a_spider_named_like_a_module_still_runs(tmp_path):
    with serve(ROUTES) as site:
        made = scrapy("templates", "new", "json", f"{site}/shop/", "name=Oak desk", *QUICK, cwd=tmp_path)
        assert "scrapy runspider json_spider.py" in made.stderr
        assert len(crawl("runspider", "json_spider.py", cwd=tmp_path).items) == len(catalogue())


def made_and_crawled(folder, *arguments, stdin=None):
    limit = ("-s", "CLOSESPIDER_PAGECOUNT=1")  # As a project may have. It is not meant for the command.
    made = scrapy("templates", "new", "shop", *arguments, *QUICK, *limit, cwd=folder, stdin=stdin)
    assert made.returncode == 0, made.stderr
    return crawl("runspider", "shop.py", cwd=folder, flags=QUICK).items


def test_a_json_api_is_read_to_its_end(tmp_path):
    with serve(ROUTES) as site:
        items = made_and_crawled(tmp_path, f"{site}/api/products", "name=Oak desk", "price=249")
    assert items == [{"name": each.name, "price": float(each.price)} for each in catalogue()]


def test_a_post_api_is_inferred_and_paged_by_its_cursor(tmp_path):
    with serve(ROUTES) as site:
        command = f"""curl {site}/api/graphql --json '{{"variables": {{"first": 8}}}}'"""
        items = made_and_crawled(tmp_path, "--curl", "-", stdin=command)
    assert [item["sku"] for item in items] == [each.sku for each in catalogue()]


def test_a_list_is_merged_with_its_detail_pages(tmp_path):
    with serve(ROUTES) as site:
        items = made_and_crawled(tmp_path, f"{site}/shop/", "name=Oak desk", "--detail", "url", "sku=PP-1001")
    assert {item["sku"]: item["name"] for item in items} == {each.sku: each.name for each in catalogue()}


def page_at(path):
    return HtmlResponse(
        f"http://shop.test{path}", body=respond(ROUTES, Request("", path)).text, encoding="utf-8"
    )


@pytest.mark.parametrize(
    ("path", "values", "count"),
    [
        ("/shop/", {}, 8),
        ("/shop/", {"name": "Oak desk"}, 8),
        ("/shop/", {"name": "Birch bookcase", "price": "190.00"}, 8),
        ("/shop/", {"name": "Oak desk", "was": "£269.00", "tags": ["office", "bestseller"]}, 8),
        ("/shop/", {"name": "Oak desk", "url": "http://shop.test/shop/product/PP-1001/"}, 8),
        ("/shop/", {"name": ["Oak desk", "Walnut café table"], "price": ["£249.00", "£131.50"]}, 8),
        ("/shop/product/PP-1001/", {"name": "Oak desk"}, 1),
        ("/shop/product/PP-1001/", {"name": "Oak desk", "price": "£249.00"}, 1),
        ("/shop/product/PP-1001/", {"sku": "PP-1001"}, 1),
        ("/shop/product/PP-1001/", {"sku": "PP-1001", "material": "Oak"}, 1),
    ],
)
def test_a_list_is_told_from_a_single_record(path, values, count):
    learned = template_for(page_at(path), values, None)
    assert (len(learned.template.extract(page_at(path))), learned.is_list) == (count, count > 1)
    assert learned.missing == []


def test_half_a_number_is_refused():
    with pytest.raises(TemplatesError, match=r"the nearest text is .£249\.00"):
        template_for(page_at("/shop/"), {"price": "249"}, None)
