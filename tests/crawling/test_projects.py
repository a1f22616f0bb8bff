"""Real crawls: template files, in a project, in a zipped egg and beside a lone spider."""

import gzip
import json
import shutil

import pytest

from tests.support.processes import ADDONS, ROOT, crawl, run_spider, scrapy, write_files

LISTS = ROOT.parent / "shared" / "corpus" / "lists"
PROJECT = {
    "shop/__init__.py": "",
    "shop/settings.py": f"SPIDER_MODULES = ['shop.spiders']\nADDONS = {ADDONS}",
    "shop/common/__init__.py": "",
    "shop/common/list.html": "<li>${name}</li>",
    "shop/common/base.py": """
        import scrapy

        class Base(scrapy.Spider):
            TEMPLATE = "list.html"
    """,
    "shop/heading.html": "<h2>${heading}</h2>",
    "shop/spiders/__init__.py": "",
    "shop/spiders/templates/book.html": "\ufeff<h1>\r\n£${price}</h1>\r\n".encode(),
    "shop/spiders/books.py": """
        from scrapy_templates import Theme
        from shop.common.base import Base

        class Books(Base):
            name = "books"
            THEMES = {
                "book": Theme("templates/book.html", match="/book"),
                "about": Theme("../heading.html", match="/about"),
            }

            def __init__(self, start):
                super().__init__(start_urls=start.split(","))
    """,
}


@pytest.mark.parametrize("zipped", [False, True])
def test_files_are_found_relative_to_the_class_that_names_them(site, tmp_path, zipped):
    site.pages = {"/": "<li>Oak</li>", "/book": "<h1>£5</h1>", "/about": "<h2>Us</h2>"}
    code = tmp_path / "code"
    write_files(code, PROJECT)
    if zipped:
        code = shutil.make_archive(tmp_path / "egg", "zip", code)
    start = ",".join(map(site.url, site.pages))
    env = {"SCRAPY_SETTINGS_MODULE": "shop.settings"}
    result = crawl("crawl", "books", cwd=tmp_path, args={"start": start}, env=env, python_path=[code])
    assert sorted(result.items, key=str) == [{"heading": "Us"}, {"name": "Oak"}, {"price": "5"}], result.log


def test_a_bad_template_file_stops_the_crawl_before_its_first_request(site, tmp_path):
    write_files(
        tmp_path, {"templates/book.html": "<article>\n<h1>${title}</h1>\n<p>${cost|prise}</p></article>"}
    )
    source = f"""
        import scrapy

        class Books(scrapy.Spider):
            name = "books"
            start_urls = [{site.url()!r}]
            TEMPLATE = "templates/book.html"
    """
    result = run_spider(tmp_path, source)
    assert (
        'Spider "books", TEMPLATE: templates/book.html, line 3, column 11: unknown filter "prise"'
        in result.log
    )
    # Scrapy 2.13's runspider exits with 0 whichever component fails, so the status is checked with crawl.
    write_files(tmp_path, {"settings.py": f"SPIDER_MODULES = ['spider']\nADDONS = {ADDONS}"})
    result = crawl("crawl", "books", cwd=tmp_path, env={"SCRAPY_SETTINGS_MODULE": "settings"})
    assert 'unknown filter "prise"' in result.log
    assert result.status == 1
    assert site.visits == []


def test_the_shell_works_with_the_add_on(tmp_path):
    write_files(
        tmp_path,
        {"settings.py": f"ADDONS = {ADDONS}\nTELNETCONSOLE_ENABLED = REMOTE_CONTROL_ENABLED = False"},
    )
    process = scrapy("shell", "-c", "6 * 7", cwd=tmp_path, env={"SCRAPY_SETTINGS_MODULE": "settings"})
    assert process.stdout.strip() == "42", process.stderr


@pytest.mark.skipif(not LISTS.is_dir(), reason="the saved pages are not here")
@pytest.mark.parametrize("spider", ["books", "quotes"])
def test_the_example_spiders_give_the_true_records_of_saved_pages(site, spider):
    folder = LISTS / f"{spider}-toscrape"
    pages = json.loads((folder / "truth.json").read_bytes())["pages"]
    site.pages = {
        f"/{name.removesuffix('.gz')}": gzip.decompress((folder / name).read_bytes()) for name in pages
    }
    start = ",".join(map(site.url, site.pages))
    result = crawl("crawl", spider, cwd=ROOT / "example_project", args={"start": start})
    truth = [record for page in pages.values() for record in page["records"]]
    assert truth
    assert sorted(sorted(item.items()) for item in result.items) == sorted(
        sorted(row.items()) for row in truth
    )
    assert result.complaints == []
