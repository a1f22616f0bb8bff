"""A public page cannot make the picker fetch a private address."""

import pytest

from scrapy_templates.picker.fetching.addresses import is_public
from tests.picker.running import picking
from tests.picker.server.network import PRIVATE, SETTINGS, PublicSite
from tests.picker.server.steps import PICTURE, add_page, resources_in, shown_copy, style_sheet
from tests.support.server import Site, redirect


@pytest.fixture(scope="module")
def private():
    with Site({"/a.png": PICTURE, "/admin": "<h1>Admin</h1>"}) as site:
        yield site


@pytest.fixture(scope="module")
def public(private):
    with PublicSite(private) as site:
        site.pages |= {"/": "<h1>Desk</h1>", "/a.png": PICTURE}
        yield site


@pytest.fixture(scope="module")
def running(public, tmp_path_factory):
    robots = ["-s", "ROBOTSTXT_OBEY=True"]
    with picking(public.url(), *SETTINGS, *robots, cwd=tmp_path_factory.mktemp("picker")) as picker:
        yield picker


@pytest.fixture
def picker(running, private):
    private.visits.clear()
    return running


@pytest.mark.parametrize(
    "host",
    [
        "127.0.0.1",
        "0.0.0.0",
        "10.1.2.3",
        "172.16.0.1",
        "192.168.1.1",
        "169.254.1.1",
        "100.64.0.1",
        "224.0.0.1",
        "::",
        "::1",
        "fe80::1%lo",
        "fd00::1",
        "::ffff:127.0.0.1",
        "64:ff9b::10.0.0.1",
        "2002:a00:1::",
    ],
)
def test_these_are_classed_as_private(host):
    assert not is_public(host)


@pytest.mark.parametrize("host", ["11.0.0.1", "::ffff:11.0.0.1", "64:ff9b::11.0.0.1", "2a00::1"])
def test_these_are_classed_as_public(host):
    assert is_public(host)


def test_a_public_page_gets_its_public_resources(picker, public):
    (url,) = add_page(picker, public, "/own", '<img src="a.png">')
    assert picker.get(url).body == PICTURE.body


@pytest.mark.parametrize("host", [PRIVATE, "private.test", "PRIVATE.test", "both.test", "2130706433"])
def test_it_gets_no_private_one_directly_or_by_redirect(picker, public, private, host):
    target = public.url("/a.png", host)
    public.pages["/away.png"] = redirect(target)
    urls = add_page(picker, public, f"/{host}", f'<img src="{target}"><img src="away.png">')
    assert [picker.get(url).body for url in urls] == [b"", b""]
    assert private.paths == []


@pytest.mark.parametrize("host", ["turncoat.test", "late.test"])
def test_a_name_cannot_turn_private_after_it_was_checked(picker, public, private, host):
    (url,) = add_page(picker, public, f"/{host}", f'<img src="{public.url("/a.png", host)}">')
    expected = PICTURE.body if host == "turncoat.test" else b""
    assert [picker.get(url).body, picker.get(url).body] == [expected, expected]
    assert private.paths == []


def test_a_private_page_gets_private_resources_but_not_those_of_a_public_sheet(picker, public, private):
    public.pages["/a.css"] = style_sheet(f"p {{ background: url({private.url('/b.png')}) }}")
    markup = f'<link rel="stylesheet" href="{public.url("/a.css")}"><img src="a.png">'
    sheet, picture = add_page(picker, private, "/intranet", markup)
    assert picker.get(picture).body == PICTURE.body
    (background,) = resources_in(picker.get(sheet))
    picker.get(background)
    assert "/b.png" not in private.paths


@pytest.mark.parametrize("how", ["redirect", "refresh"])
def test_a_typed_public_url_cannot_lead_to_a_private_one(picker, public, private, how):
    target = public.url("/admin", "private.test")
    refresh = f'<meta http-equiv="refresh" content="0;url={target}">'
    public.pages[f"/{how}"] = redirect(target) if how == "redirect" else refresh
    answer = picker.post("api/add_url", {"url": public.url(f"/{how}")}).json()
    assert "private.test is a private address" in answer["error"]
    assert private.paths == []


def test_a_link_of_a_public_page_is_not_followed_to_a_private_address(picker, public, private):
    rows = "".join(f'<li><a href="{private.url("/admin")}?{number}">Desk</a></li>' for number in range(3))
    add_page(picker, public, "/links", f"<ul>{rows}</ul>")
    picker.post("api/edit", {"text": '<li><a href="${url|url}">${name}</a></li>'})
    assert "is a private address" in picker.post("api/open_detail", {"field": "url"}).json()["error"]
    assert private.paths == []


def test_a_file_counts_as_public(public, private, tmp_path):
    private.visits.clear()
    markup = f'<h1>Desk</h1><img src="{public.url("/a.png")}"><img src="{private.url("/a.png")}">'
    (tmp_path / "saved.html").write_text(markup)
    with picking("saved.html", *SETTINGS, cwd=tmp_path) as picker:
        assert [picker.get(url).body for url in resources_in(shown_copy(picker))] == [PICTURE.body, b""]
    assert private.paths == []
