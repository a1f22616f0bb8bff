"""Real crawls of the demo site: by the example project, and by the spiders printed in the docs."""

import json
import re
import subprocess
import sys
from dataclasses import asdict
from datetime import datetime, timezone
from decimal import Decimal
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

import pytest
from scrapy.utils.serialize import ScrapyJSONEncoder

from demo_site import serve
from demo_site.boards import form, query, sherlock
from demo_site.catalogue import catalogue
from demo_site.routing import Response
from demo_site.shop import Shop
from demo_site.vacancies import vacancies
from tests.support.processes import ADDONS, ROOT, crawl, write_files

PROJECT = ROOT / "example_project"
NAMED_BLOCK = re.compile(r"^```\w+\n(?:#|<!--) (\w+\.\w+)(?: -->)?\n(.*?)^```", re.MULTILINE | re.DOTALL)
BRANCHES = [
    ["Bath", "South", "10:00", "Closed"],
    ["Hull", "North", "8:30", "16:00"],
    ["Leeds", "North", "9:00", "16:00"],
    ["Lewes", "South", "9:30", "Closed"],
    ["York", "North", "9:00", "Closed"],
]


@pytest.fixture(scope="module")
def site():
    with serve() as url:
        yield url


def python(*args, cwd):
    return subprocess.run(
        [sys.executable, *args], cwd=cwd, capture_output=True, encoding="utf-8", timeout=120
    )


def items_of(process):
    assert process.returncode == 0, process.stderr
    assert not re.search("WARNING|ERROR", process.stderr), process.stderr
    return [json.loads(line) for line in process.stdout.splitlines()]


def by_name(records):
    return sorted(records, key=lambda record: record["name"])


def expected(*fields):
    """The catalogue as a JSON feed gives it."""
    records = [{field: asdict(product)[field] for field in fields} for product in catalogue()]
    return by_name(json.loads(json.dumps(records, default=str)))


def columns(items, *fields):
    """These fields of each item, in sorted rows. Prices are numbers, since 249.0 is 249.00."""
    rows = [[Decimal(item[name]) if name == "price" else item[name] for name in fields] for item in items]
    return sorted(rows)


def write_project(folder, page, site):
    """Make a project of the named blocks in a page of the docs."""
    files = {
        "scrapy.cfg": "[settings]\ndefault = furniture.settings\n",
        "furniture/__init__.py": "",
        "furniture/settings.py": "",
        "furniture/spiders/__init__.py": "",
    }
    for name, source in NAMED_BLOCK.findall((ROOT / page).read_text("utf-8")):
        package = "furniture" if name == "settings.py" else "furniture/spiders"
        files[f"{package}/{name}"] = source.replace("http://127.0.0.1:8000", site)
    write_files(folder, files)


def test_the_demo_prints_every_product_card(tmp_path):
    items = by_name(items_of(python(PROJECT / "demo.py", "shop", cwd=tmp_path)))

    paths = [urlsplit(item.pop("url")).path for item in items]
    assert paths == [f"/shop/product/{product['sku']}/" for product in expected("name", "sku")]
    assert items == expected("name", "old_price", "price", "tags")


def test_product_pages_give_the_whole_catalogue(tmp_path):
    items = items_of(python(PROJECT / "demo.py", "products", cwd=tmp_path))

    assert by_name(items) == expected(*asdict(catalogue()[0]))


@pytest.mark.parametrize("spider", ["catalogue", "backlog"])
def test_each_card_is_merged_with_its_product_page_now_or_later(tmp_path, spider):
    items = by_name(items_of(python(PROJECT / "demo.py", spider, cwd=tmp_path)))

    paths = [urlsplit(item.pop("url")).path for item in items]
    assert paths == [f"/shop/product/{item['sku']}/" for item in items]
    assert items == expected(*asdict(catalogue()[0]))


def test_the_outlet_gives_every_product_once_from_app_state_and_json_ld(tmp_path):
    items = by_name(items_of(python(PROJECT / "demo.py", "outlet", cwd=tmp_path)))

    for item in items:
        assert urlsplit(item.pop("url")).path == f"/outlet/{item['sku']}/"
        assert item.pop("brand") == "Plank & Peg"
    assert items == expected("name", "sku", "price", "weight_kg", "stock")


@pytest.mark.parametrize("spider", ["api_offsets", "api_cursors"])
def test_each_api_gives_every_product_once(tmp_path, spider):
    items = by_name(items_of(python(PROJECT / "demo.py", spider, cwd=tmp_path)))

    fields = ("sku", "name", "price", "tags")
    assert columns(items, *fields) == columns(expected(*fields), *fields)


def test_the_table_gives_every_branch_once(tmp_path):
    items = items_of(python(PROJECT / "demo.py", "branches", cwd=tmp_path))

    assert columns(items, "town", "region", "opens", "closes_on_sunday") == BRANCHES


def test_the_frame_spider_gives_every_vacancy_and_no_advertisement(tmp_path):
    items = items_of(python(PROJECT / "demo.py", "jobs", cwd=tmp_path))

    for item in items:
        with_number = re.fullmatch(r"/jobs/(\d+)\.html", urlsplit(item.pop("url")).path)
        item.update(number=int(with_number[1]), pay=item["pay"] and int(item["pay"]))
    assert items == [{**asdict(vacancy), "posted": str(vacancy.posted)} for vacancy in vacancies()]


@pytest.mark.parametrize(
    ("spider", "board"), [("board_query", query), ("board_form", form), ("board_sherlock", sherlock)]
)
def test_each_board_answers_the_same_request_with_the_same_kind_of_job(site, spider, board):
    args = {"site": site, "skills": "python", "locations": "CA-San Jose, ca-oakland", "payrate": "40"}

    result = crawl("crawl", spider, cwd=PROJECT, args=args)

    assert result.complaints == []
    assert set(result.classes) == {"Job"}
    assert result.stats["templates/search/result_pages"] > 3
    assert sorted(
        (
            int(job["url"][-3:]),
            job["title"],
            job["company"],
            job["location"],
            float(job["pay"]),
            job["source"],
        )
        for job in result.items
    ) == [
        (job.number, job.title, job.company, job.city, job.rate, spider)
        for job in board.JOBS
        if "Python" in job.title and job.city != "Fresno" and job.rate >= 40
    ]


def test_a_route_gets_the_query_body_and_cookies_and_chooses_its_charset():
    def echo(request):
        text = f"{request.method} {request.fields('cp1252')} {request.cookies} →"
        return Response(text, charset="cp1252", cookies={"seen": "yes"}, headers={"Refresh": "5"})

    with (
        serve({"/": echo}) as site,
        urlopen(Request(f"{site}/?q=%E9", b"q=%A3&e=", {"Cookie": "a=1"})) as got,
    ):
        assert got.read().decode("cp1252") == "POST {'q': ['é', '£'], 'e': ['']} {'a': '1'} &#8594;"
        assert got.headers.get_content_charset() == "cp1252"
        assert (got.headers["Set-Cookie"], got.headers["Refresh"]) == ("seen=yes; Path=/", "5")


@pytest.mark.parametrize(
    ("page", "spider", "fields", "count"),
    [
        ("README.md", "shop", ["name", "old_price", "price", "tags"], 8),
        ("docs/tutorial.md", "cards", ["name", "price"], 20),
        ("docs/tutorial.md", "stock", ["name", "sku", "stock"], 20),
    ],
)
def test_spiders_in_the_docs_crawl_the_shop(site, tmp_path, page, spider, fields, count):
    write_project(tmp_path, page, site)

    result = crawl("crawl", spider, cwd=tmp_path, settings={"SPIDER_MODULES": "furniture.spiders"})

    assert result.complaints == []
    names = {product.name for product in catalogue()[:count]}
    found = by_name({field: item[field] for field in fields} for item in result.items)
    assert found == [record for record in expected(*fields) if record["name"] in names]


def test_the_json_spider_in_the_readme_reads_its_product(site, tmp_path):
    write_project(tmp_path, "README.md", site)

    result = crawl("crawl", "outlet", cwd=tmp_path, settings={"SPIDER_MODULES": "furniture.spiders"})

    assert result.complaints == []
    assert result.items == [{"name": "Oak desk", "price": "249.00"}]


@pytest.fixture
def recipe(site, tmp_path):
    """Crawls with a spider of the recipes page."""
    write_project(tmp_path, "docs/recipes.md", site)

    def run(spider, password="demo"):
        settings = {"SPIDER_MODULES": "furniture.spiders", "ADDONS": ADDONS}
        # On its first cookie, Scrapy would download the public suffix list.
        env = {"TRADE_PASSWORD": password, "TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS": ""}
        return crawl("crawl", spider, cwd=tmp_path, settings=settings, env=env)

    return run


@pytest.mark.parametrize(
    ("spider", "fields"),
    [
        ("outlet", ["name", "price", "weight_kg"]),
        ("api", ["name", "price", "tags"]),
        ("trade", ["name", "price"]),
    ],
)
def test_a_recipe_gives_every_product_once(recipe, spider, fields):
    result = recipe(spider)

    assert result.complaints == []
    assert columns(result.items, *fields) == columns(expected(*fields), *fields)


def test_the_login_recipe_warns_of_a_wrong_password(recipe):
    result = recipe("trade", password="wrong")

    assert result.items == []
    assert "No records on" in "".join(result.complaints)


def test_the_table_recipe(recipe):
    assert columns(recipe("branches").items, "town", "region", "opens") == [row[:3] for row in BRANCHES]


def test_the_files_recipe_saves_every_sheet(recipe, tmp_path):
    items = recipe("sheets").items

    saved = [
        [item["name"], (tmp_path / "sheets" / item["files"][0]["path"]).read_text("utf-8")] for item in items
    ]
    assert sorted(saved) == columns(expected("name", "description"), "name", "description")


def test_the_feed_recipe(recipe, site):
    # An older Scrapy's JSON feed writes a time without its zone.
    spelled = json.loads(ScrapyJSONEncoder().encode(datetime(2000, 1, 1, 9, tzinfo=timezone.utc)))
    time = spelled.removeprefix("2000-01-01")
    assert columns(recipe("news").items, "name", "url", "published") == sorted(
        [product.name, f"{site}/shop/product/{product.sku}/", f"{product.added}{time}"]
        for product in catalogue()
    )


def test_the_moved_spider_gives_what_the_hand_written_one_does(recipe):
    moved = by_name(recipe("moved").items)

    assert len(moved) == len(catalogue())
    assert moved == by_name(recipe("by_hand").items)


@pytest.mark.parametrize(
    "path",
    [
        "/shop/page/0/",
        "/shop/page/4/",
        "/shop/product/PP-1/",
        "/shop/pictures/PP-1.svg",
        "/jobs/?page=4",
        "/jobs/?page=x",
        "/jobs/1.html",
        "/outlet/?page=4",
        "/outlet/PP-1/",
        "/nowhere",
    ],
)
def test_a_page_that_the_site_lacks_is_not_found(site, path):
    with pytest.raises(HTTPError, match="404") as error:
        urlopen(site + path)
    error.value.close()


def test_the_shop_serves_its_style_sheet_and_pictures(site):
    def read(path):
        with urlopen(site + path) as response:
            return response.headers.get_content_type(), response.read().decode()

    sheet, *pictures = re.findall(r'(?:<link[^>]* href|<img[^>]* src)="(.*?)"', read("/shop/")[1])

    assert read(sheet)[0] == "text/css"
    assert {read(path)[0] for path in [*pictures, "/static/logo.svg"]} == {"image/svg+xml"}
    assert len({read(path)[1] for path in pictures}) == 8


def test_a_shop_can_have_any_size():
    with serve(Shop(catalogue(10_000)).routes()) as site, urlopen(f"{site}/shop/page/1250/") as response:
        page = response.read().decode()

    assert "PP-11000" in page
    assert "Page 1250 of 1250" in page
    assert 'class="next"' not in page


def test_the_site_runs_as_a_module():
    command = [sys.executable, "-m", "demo_site", "--port", "0"]
    with subprocess.Popen(command, cwd=PROJECT, stdout=subprocess.PIPE, text=True) as server:
        try:
            with urlopen(server.stdout.readline().split()[1]) as response:
                assert b'href="/shop/"' in response.read()
        finally:
            server.terminate()


def test_a_busy_port_gives_a_message(site):
    port = urlsplit(site).port

    process = python("-m", "demo_site", "--port", str(port), cwd=PROJECT)

    assert process.returncode == 1
    assert re.fullmatch(rf"Cannot serve on port {port}: .+\. Choose another with --port\.\n", process.stderr)
