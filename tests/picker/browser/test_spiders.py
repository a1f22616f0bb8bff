"""From the command, by clicks in Chromium, to a saved spider whose crawl gives the right items."""

from decimal import Decimal

import pytest

from demo_site.catalogue import catalogue
from demo_site.vacancies import vacancies
from tests.picker.browser.crawls import crawled
from tests.picker.running import picking
from tests.support.processes import scrapy


def test_a_paged_list_with_details(user, demo, project):
    with picking(f"{demo}/shop/", cwd=project) as picker:
        user.open(picker.url)
        user.pick(".card-title a", "name", value="Text")
        user.pick(".card .price", "price", 1)
        user.pick(".was", "old_price")
        user.pick(".tag", "tags", many=True)
        user.pick(".photo", "image")
        user.pick(".card-title a", "url", value="Link")
        user.expect(user.count("old_price")).to_have_text("3 of 8")
        user.expect(user.control("region", "Links")).to_contain_text("/shop/page/2/")

        user.press("Open url")
        user.pick("th:text('SKU') + td", "sku")
        user.pick("th:text('Material') + td", "material")
        command = user.save("shop")

    assert command.startswith("scrapy crawl shop")
    assert crawled(project, "shop", by="sku") == [
        {
            "name": product.name,
            "price": str(product.price),
            "old_price": product.old_price and str(product.old_price),
            "tags": product.tags,
            "image": f"{demo}/shop/pictures/{product.sku}.svg",
            "url": f"{demo}/shop/product/{product.sku}/",
            "sku": product.sku,
            "material": product.material,
        }
        for product in catalogue()
    ]
    check = scrapy("templates", "check", cwd=project)
    assert check.returncode == 0, check.stdout + check.stderr


def test_a_table_with_spans(user, demo, project):
    with picking(f"{demo}/branches/", cwd=project) as picker:
        user.open(picker.url)
        user.pick("td:text('Leeds')", "town")
        user.pick("th:text('North')", "region")
        user.pick("td:text('18:00')", "closes")
        user.save("branches")

    assert crawled(project, "branches", by="town") == [
        {"town": "Bath", "region": "South", "closes": "19:00"},
        {"town": "Hull", "region": "North", "closes": "17:00"},
        {"town": "Leeds", "region": "North", "closes": "18:00"},
        {"town": "Lewes", "region": "South", "closes": "17:00"},
        {"town": "York", "region": "North", "closes": "17:30"},
    ]


def test_an_old_table_whose_advertisement_is_rejected(user, demo, project):
    with picking(f"{demo}/jobs/", cwd=project) as picker:
        user.open(picker.url)
        user.pick("td:text('Müller Möbel')", "company")
        user.pick("td:text('York')", "location")
        user.expect(user.record_count).to_have_text("11 records")

        user.click("td:text('Sponsored')")
        user.press("Not a record")
        user.expect(user.record_count).to_have_text("10 records")
        user.save("jobs")

    assert crawled(project, "jobs") == [
        {"company": job.company, "location": job.location} for job in vacancies()
    ]


def test_a_json_response(user, demo, project):
    with picking(f"{demo}/api/products", cwd=project) as picker:
        user.open(picker.url)
        user.expect(user.control("tab", "Data")).to_have_attribute("aria-selected", "true")
        user.pick_data(["results", 0, "sku"], "sku")
        user.pick_data(["results", 0, "price"], "price")
        user.expect(user.record_count).to_have_text("8 records")
        user.save("api")

    items = [(item["sku"], Decimal(str(item["price"]))) for item in crawled(project, "api", by="sku")]
    assert items == [(product.sku, product.price) for product in catalogue()]


@pytest.mark.parametrize(("path", "link", "count"), [("/outlet/", "#list a", 20), ("/showroom/", "h3 a", 8)])
def test_a_rendered_page(user, demo, project, path, link, count):
    with picking(demo + path, "--render", cwd=project) as picker:
        user.open(picker.url)
        user.pick(link, "name", value="Text")
        user.save("drawn")

    assert crawled(project, "drawn") == [{"name": product.name} for product in catalogue()[:count]]


def test_a_saved_spider_is_reopened_and_changes_only_after_its_diff(user, demo, project):
    made = scrapy("templates", "new", "shop", f"{demo}/shop/", "name=Oak desk", cwd=project)
    assert made.returncode == 0, made.stderr
    template = project / "furniture/spiders/templates/shop.html"
    before = "<!-- one for each card -->\n" + template.read_text("utf-8")
    template.write_text(before, "utf-8")

    with picking("--spider", "shop", cwd=project) as picker:
        user.open(picker.url)
        user.expect(user.count("name")).to_have_text("8 of 8")
        user.pick(".card .price", "price")
        diff = user.preview().get_by_test_id("save-diff")
        user.expect(diff).to_contain_text("${price|price")
        assert template.read_text("utf-8") == before
        user.press("Save")

    assert "<!-- one for each card -->" in template.read_text("utf-8")
    assert crawled(project, "shop") == [{"name": each.name, "price": str(each.price)} for each in catalogue()]
