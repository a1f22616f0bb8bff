"""Who may talk to the picker, and under which policies."""

import socket
from urllib.parse import urlsplit

import pytest

from scrapy_templates.picker.server.site import MAX_BODY_SIZE
from tests.picker.running import picking
from tests.picker.server.steps import PICTURE, resources_in, shown_copy, state_of
from tests.support.server import Site

PATHS = ["", "main.js", "api/state", "page/0", "download/csv"]


@pytest.fixture(scope="module")
def picker(tmp_path_factory):
    pages = {"/": '<h1>Desk</h1><img src="/a.png">', "/a.png": PICTURE}
    with Site(pages) as site, picking(site.url(), cwd=tmp_path_factory.mktemp("picker")) as picker:
        yield picker


def policy_of(answer):
    rules = [rule.split() for rule in answer.headers["Content-Security-Policy"].split(";")]
    return {name: values for name, *values in rules}


def test_it_listens_on_one_loopback_address_only(picker):
    assert urlsplit(picker.url).hostname == "127.0.0.1"
    with socket.socket() as other:
        try:
            other.bind(("127.0.0.2", 0))
        except OSError:
            pytest.skip("needs 127.0.0.2 on loopback")
    with socket.socket() as other:  # This would fail if it had taken the port on every address.
        other.bind(("127.0.0.2", picker.port))


@pytest.mark.parametrize("path", PATHS)
def test_every_path_needs_the_token_the_host_and_the_origin(picker, path):
    token = urlsplit(picker.url).path.strip("/")
    assert picker.get(path).status == 200
    for start in ("/", f"/{token[:-1]}/", f"/{token}x/", "/%FF/"):
        assert picker.get(start + path).status == 403
    for host in ("shop.test", f"shop.test:{picker.port}", "127.0.0.1", ""):
        assert picker.get(path, {"Host": host}).status == 403
    for origin in ("http://shop.test", "null", "http://127.0.0.1", f"https://127.0.0.1:{picker.port}"):
        assert picker.get(path, {"Origin": origin}).status == 403


def test_a_resource_needs_them_too_and_its_token_opens_nothing_else(picker):
    (url,) = resources_in(shown_copy(picker))
    folder, name = url.rsplit("/", 1)
    assert picker.get(url).body == PICTURE.body
    assert picker.get(url, {"Host": "shop.test"}).status == 403
    assert picker.get(url, {"Origin": "http://shop.test"}).status == 403
    assert picker.get(f"/wrong/{name}").status == 403
    assert picker.get(f"{folder}/api/state").status == 404
    assert picker.post(f"{folder}/api/undo").status == 403


def test_an_action_needs_a_post_from_the_pickers_own_page(picker):
    body = '{"text": "<h1>${name}</h1>"}'
    before = state_of(picker)
    assert picker.send("POST", "api/edit", body).status == 403
    assert picker.send("POST", "api/edit", body, {"Origin": "http://shop.test"}).status == 403
    assert picker.send("GET", "api/edit", body).status == 404
    assert state_of(picker) == before
    answer = picker.send("POST", "api/edit", body, {"Origin": f"http://127.0.0.1:{picker.port}"})
    assert answer.json()["state"]["rows"][0]["cells"]["name"]["text"] == "Desk"


@pytest.mark.parametrize(
    ("body", "status"),
    [(b"{", 400), (b"[]", 400), (b"\xff", 400), (b"[" * 100_000, 400), (b" " * (MAX_BODY_SIZE + 1), 413)],
    ids=["broken", "list", "binary", "deep", "large"],
)
def test_a_bad_body_is_refused(picker, body, status):
    origin = {"Origin": f"http://127.0.0.1:{picker.port}"}
    assert picker.send("POST", "api/edit", body, origin).status == status


@pytest.mark.parametrize("path", ["%2e%2e/__init__.py", "..%2fserver/site.py", "stage", "page/x", "page/99"])
def test_no_other_file_is_served(picker, path):
    assert picker.get(path).status == 404


def test_the_url_works_without_its_last_slash(picker):
    assert picker.get(picker.url[:-1]).headers["Location"] == urlsplit(picker.url).path


def test_the_interface_runs_only_its_own_scripts(picker):
    answer = picker.get("")
    policy = policy_of(answer)
    assert policy["default-src"] == policy["frame-ancestors"] == policy["form-action"] == ["'none'"]
    assert policy["script-src"] == policy["connect-src"] == policy["style-src"] == ["'self'"]
    assert answer.headers["Referrer-Policy"] == "same-origin"


def test_a_copy_runs_nothing_and_loads_only_from_the_picker(picker):
    copy = shown_copy(picker)
    policy = policy_of(copy)
    resources = resources_in(copy)[0].rsplit("/", 1)[0] + "/"
    assert policy["sandbox"] == ["allow-same-origin"]
    assert policy["default-src"] == policy["form-action"] == policy["base-uri"] == ["'none'"]
    assert not policy.keys() & {"script-src", "frame-src", "connect-src", "object-src"}
    assert policy["img-src"] == policy["font-src"] == [resources, "data:"]
    assert policy["style-src"] == ["'unsafe-inline'", resources, "data:"]
