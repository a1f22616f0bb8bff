"""A login opens its own site's pages and resources, and goes to no other site."""

import re

import pytest

from tests.picker.running import picking
from tests.picker.server.steps import PICTURE, add_page, resources_in, shown_copy
from tests.support.server import Site, redirect

KEY, COOKIE = "k3y0f7h3l0g1n9a8b7c6d5", "c00k1e0f7h3l0g1n1a2b3c"


@pytest.fixture(scope="module")
def site():
    with Site({"/": "<h1>Desk</h1>", "/a.png": PICTURE}) as site:
        yield site


@pytest.fixture
def other():
    with Site({"/b.png": PICTURE, "/": "<h1>Other</h1>"}) as site:
        yield site


@pytest.fixture(scope="module")
def picker(site, tmp_path_factory):
    login = ["-H", f"X-Api-Key: {KEY}", "-b", f"session={COOKIE}"]
    with picking(site.url(), *login, cwd=tmp_path_factory.mktemp("picker")) as picker:
        yield picker


def has_secret(visit):
    sent = f"{visit.path} {visit.headers}"
    return KEY in sent or COOKIE in sent


def test_its_sites_pages_and_resources_get_it(picker, site):
    (url,) = add_page(picker, site, "/second", '<img src="a.png">')
    picker.get(url)
    assert site.paths == ["/", "/second", "/a.png"]
    sent = {(visit.headers["X-Api-Key"], visit.headers["Cookie"]) for visit in site.visits}
    assert sent == {(KEY, f"session={COOKIE}")}


def test_no_other_site_gets_it(picker, site, other):
    site.pages["/away.png"] = redirect(other.url("/b.png"))
    site.pages["/tell.png"] = redirect(other.url(f"/b.png?key={KEY}"))
    site.pages["/away"] = redirect(other.url())
    markup = f'<img src="{other.url("/b.png")}"><img src="away.png"><img src="tell.png">'
    for url in add_page(picker, site, "/third", markup):
        picker.get(url)
    picker.post("api/add_url", {"url": site.url("/away")})
    add_page(picker, other, "/typed", "")
    assert other.paths == ["/b.png", "/b.png", "/", "/typed"]
    assert not any(map(has_secret, other.visits))


def test_another_sites_page_cannot_use_it(picker, site, other):
    (url,) = add_page(picker, other, "/page", f'<img src="{site.url("/logout")}">')
    picker.get(url)
    assert site.paths[-1] == "/logout"
    assert not has_secret(site.visits[-1])


def test_a_reopened_spider_brings_its_own(tmp_path):
    with Site({"/": '<h1>Desk</h1><img src="a.png">'}) as site:
        with picking(site.url(), "-H", f"X-Api-Key: {KEY}", cwd=tmp_path) as picker:
            picker.post("api/edit", {"text": "<h1>${name}</h1>"})
            picker.post("api/save", {"name": "shop"})
        (variable,) = re.findall(r"\$\{env:(\w+)\}", (tmp_path / "shop.py").read_text())
        with picking("--spider", "shop", cwd=tmp_path, env={variable: KEY}) as picker:
            picker.get(*resources_in(shown_copy(picker)))
    assert (site.paths[-1], site.visits[-1].headers["X-Api-Key"]) == ("/a.png", KEY)
