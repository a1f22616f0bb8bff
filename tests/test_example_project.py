"""Real crawls of the demo site: by the example project, and by the spiders printed in the docs."""

import json
import re
import subprocess
import sys
from dataclasses import asdict
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

import pytest

from demo_site import serve
from demo_site.boards import form, query, sherlock
from demo_site.catalogue import catalogue
from demo_site.routing import Response
from demo_site.shop import Shop
from demo_site.vacancies import vacancies
from tests.support.processes import ROOT, crawl, write_files

PROJECT = ROOT / "example_project"
NAMED_BLOCK = re.compile(r"^```\w+\n(?:#|<!--) (\w+\.\w+)(?: -->)?\n(.*?)^```", re.MULTILINE | re.DOTALL)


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
    files = {
        "scrapy.cfg": "[settings]\ndefault = furniture.settings\n",
        "furniture/__init__.py": "",
        "furniture/spiders/__init__.py": "",
    }
    for name, source in NAMED_BLOCK.findall((ROOT / page).read_text("utf-8")):
        folder = "furniture" if name == "settings.py" else "furniture/spiders"
        files[f"{folder}/{name}"] = source.replace("http://127.0.0.1:8000", site)
    write_files(tmp_path, files)

    result = crawl("crawl", spider, cwd=tmp_path, settings={"SPIDER_MODULES": "furniture.spiders"})

    assert result.complaints == []
    names = {product.name for product in catalogue()[:count]}
    found = by_name({field: item[field] for field in fields} for item in result.items)
    assert found == [record for record in expected(*fields) if record["name"] in names]


@pytest.mark.parametrize(
    "path",
    [
        "/shop/page/0/",
        "/shop/page/4/",
        "/shop/product/PP-1/",
        "/jobs/?page=4",
        "/jobs/?page=x",
        "/jobs/1.html",
        "/nowhere",
    ],
)
def test_a_page_that_the_site_lacks_is_not_found(site, path):
    with pytest.raises(HTTPError, match="404") as error:
        urlopen(site + path)
    error.value.close()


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
