"""Which parts of a request are secret, and how they are hidden."""

import html
import json
from urllib.parse import quote, quote_plus

import pytest

from scrapy_templates.crawling.login.mask import Mask, tokens_in_page, without_page_tokens
from scrapy_templates.crawling.login.request import PageRequest, is_same_site
from scrapy_templates.crawling.login.secrets import secret_values, separate
from scrapy_templates.errors import TemplatesError

URL = "https://shop.test/"
TOKEN = "k9Zr2mQx7Lw4Tn8b"


@pytest.mark.parametrize(
    "parts",
    [
        {"url": f"{URL}?page=2&apiKey={TOKEN}"},
        {"url": f"{URL}?key={TOKEN}"},
        {"url": f"{URL}a;jsessionid={TOKEN}?b=1"},
        {"url": f"{URL}#access_token={TOKEN}"},
        {"url": f"{URL}?v=%7B%22token%22%3A%22{TOKEN}%22%7D"},
        {"url": f"{URL}?next={quote(f'/a?token={TOKEN}', safe='')}"},
        {"url": f"{URL}?next=/a?token={TOKEN}"},
        {"url": f"{URL}feed/{TOKEN}/", "secrets": (TOKEN,)},
        {"user": f"ann:{TOKEN}"},
        {"headers": {"Cookie": f"a={TOKEN}"}, "body": f"check={TOKEN}"},
        {"headers": {"X-Anything": TOKEN}},
        {"headers": {"Authorization": f"Bearer {TOKEN}", "Referer": f"{URL}?t={TOKEN}"}},
        {"body": f"user%5Bpassword%5D={TOKEN}&q=desk"},
        {"body": json.dumps({"a": [{"password": f'x" {TOKEN}'}]})},
        {"body": json.dumps({"auth": {"value": TOKEN}})},
        {"body": json.dumps({"variables": json.dumps({"csrf": TOKEN})})},
        {"body": json.dumps({"query": f'{{ orders(token: "{TOKEN}") {{ id }} }}'})},
        {"body": f'--b\r\nContent-Disposition: form-data; name="_token"\r\n\r\n{TOKEN}\r\n--b--'},
        {"body": f"<login><Password>{TOKEN}</Password></login>"},
    ],
)
def test_a_secret_becomes_a_variable_and_comes_back(parts):
    request = PageRequest(**{"url": URL, **parts})
    saved, values = separate(request, "my-shop")
    assert TOKEN not in str(vars(saved))
    assert all(name.startswith("MY_SHOP_") for name in values)
    filled = saved.filled(values)
    assert vars(filled) | {"secrets": ()} == vars(request) | {"secrets": ()}
    assert any(TOKEN in value for value in secret_values(filled))


@pytest.mark.parametrize(
    "query", ["author=Austen", "key=price", f"pageToken={TOKEN}", "session=2024", f"id={TOKEN}", "q=password"]
)
def test_an_ordinary_parameter_stays(query):
    assert separate(PageRequest(f"{URL}?{query}"), "shop").request.is_plain


def test_a_copied_request_cannot_ask_for_the_users_variables():
    with pytest.raises(TemplatesError, match="cannot be saved"):
        separate(PageRequest(URL, body="a=${env:HOME}"), "shop")


@pytest.mark.parametrize(
    "escape", [str, quote, quote_plus, html.escape, lambda text: json.dumps(text)[1:-1].replace("/", "\\/")]
)
def test_an_echo_is_hidden_however_it_is_escaped(escape):
    secret = "pä/ss+w\"o'rd&="
    assert Mask([quote(secret)]).page(f"<p>{escape(secret)}</p>") == "<p>REDACTED</p>"


def test_a_preference_in_a_cookie_is_left_in_the_page():
    request = PageRequest(URL, headers={"Cookie": f"city=Amsterdam; s={TOKEN}"})
    assert Mask(secret_values(request)).page(f"Amsterdam {TOKEN}") == "Amsterdam REDACTED"


def test_a_pages_own_tokens_are_told_from_its_data():
    page = f"""<meta content="{TOKEN}1" name="csrf-token"><input name=_token value={TOKEN}2>
        <script>a = {{accessToken: '{TOKEN}3', "sessionId": "{TOKEN}4", "nextPageToken": "{TOKEN}5"}}"""
    assert tokens_in_page(page) == {f"{TOKEN}{number}" for number in (1, 2, 3)}


@pytest.mark.parametrize("forms", [2, 200])
def test_each_forms_token_is_hidden(forms):
    form = '<input name="csrf" value="{0}"><a href="/out?csrf={0}&a=1">Out</a>'
    page = "".join(form.format(f"{TOKEN}{number}==") for number in range(forms))
    assert without_page_tokens(page) == form.format("REDACTED") * forms


@pytest.mark.parametrize(
    ("given_for", "url", "expected"),
    [
        (URL, "https://SHOP.test:443/a", True),
        ("http://shop.test/", URL, True),
        (URL, "http://shop.test/", False),
        (URL, "https://shop.test:8443/", False),
        (URL, "https://cdn.shop.test/", False),
        (URL, "https://shop.test@other.test/", False),
    ],
)
def test_what_counts_as_the_same_site(given_for, url, expected):
    assert is_same_site(given_for, url) is expected
