"""Requests as browsers copy them."""

import re
import shlex

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scrapy_templates.commands.support.curl import MAX_SIZE, parse_curl, read_curl
from scrapy_templates.errors import TemplatesError

URL = "https://shop.test/api?f[0]=a%20b&n=1"
COOKIE = 'sid=a1$b2; prefs={"a": 1}'
BODY = '{"q":"it\'s 5%a!\\n",\n"n":1}'
CHROME = r"""curl --url 'https://shop.test/api?f\[0\]=a%20b&n=1' \
  -H 'content-type: application/json' \
  -H 'if-none-match: W/"1"' \
  -b 'sid=a1$b2; prefs={"a": 1}' \
  --data-raw $'{"q":"it\'s 5%a\u0021\\n",\n"n":1}' \
  --insecure"""
CHROME_CMD = r"""curl ^"https://shop.test/api?f^\[0^\]=a^%^20b^&n=1^" ^
  -H ^"content-type: application/json^" ^
  -b ^"sid=a1^$b2; prefs=^{^\^"a^\^": 1^}^" ^
  --data-raw ^"^{^\^"q^\^":^\^"it's 5^%^a^!^\^\n^\^",^

^\^"n^\^":1^}^"
"""
FIREFOX = (
    f"curl '{URL}' --globoff --compressed -X POST -H 'Accept-Encoding: gzip, zstd' -H 'TE: trailers' "
    f"-H 'Content-Type: application/json' -H 'Cookie: {COOKIE}' "
    r"""--data-raw $'{"q":"it\'s 5%a\041\\n",\n"n":1}'"""
)
SAFARI = rf"""curl '{URL}' \
-XPOST \
-H 'Content-Type: application/json' \
-H 'Host: shop.test' \
-H 'Content-Length: 27' \
-H 'Cookie: {COOKIE}' \
--data-binary $'{{"q":"it\'s 5%a\x21\\n",\n"n":1}}'"""


@pytest.mark.parametrize("command", [CHROME, CHROME_CMD, FIREFOX, SAFARI, f"# The shop\n\n$ {CHROME} ;\n"])
@pytest.mark.parametrize(("line_end", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-16")])
def test_every_browser_gives_the_same_request(tmp_path, command, line_end, encoding):
    (tmp_path / "copied").write_bytes(command.replace("\n", line_end).encode(encoding))
    request = read_curl(str(tmp_path / "copied"))
    assert (request.url, request.method, request.body) == (URL, "POST", BODY)
    headers = {name.lower(): value for name, value in request.headers.items()}
    assert headers == {"content-type": "application/json", "cookie": COOKIE}


@pytest.mark.parametrize(
    ("options", "body"),
    [
        (r"--data-raw $'caf\xe9 caf\xc3\xa9 \ud83d\ude00'", "café café 😀"),
        ("--data-raw '$filter=1'", "$filter=1"),
        ("-sSL -d a=1 --data-urlencode 'b=x y&z'", "a=1&b=x+y%26z"),
        ('^\n --data-raw "{""a"":""5"%"x""}"', '{"a":"5%x"}'),
        ("--data-raw ''", ""),
    ],
)
def test_bodies(options, body):
    request = parse_curl(f'curl "http://shop.test/" {options}')
    assert (request.method, request.body) == ("POST", body)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.text("ab '\"\\$^%&#;!{}`\n", min_size=1))
def test_any_body_survives_quoting(body):
    assert parse_curl(f"curl 'http://shop.test/' --data-raw {shlex.quote(body)}").body == body
    escaped = re.sub(r"[^\w \n']", r"^\g<0>", re.sub(r'[\\"]', r"\\\g<0>", body)).replace("\n", "^\n\n")
    assert parse_curl(f'curl ^"http://shop.test/^" --data-raw ^"{escaped}^"').body == body


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("", 'starts with "curl"'),
        ("Invoke-WebRequest -Uri hunter2", "Copy as cURL"),
        ("curl 'http://a.test/' -b 'sid=hunter2", "never closed"),
        ("curl http://a.test/ ;\ncurl http://a.test/hunter2", "several commands"),
        ("curl http://a.test/ -H Authorization: hunter2", "one URL"),
        ("curl http://a.test/ -H 'hunter2'", "Name: value"),
        (r"curl http://a.test/ -H $'A: hunter2\r\nB: c'", "on one line"),
        ('curl http://a.test/ -H "A: $TOKEN"', "shell variable"),
        ("curl http://a.test/ -d @hunter2", "names a file"),
        ("curl http://a.test/ -b hunter2.txt", "file of cookies"),
        ("curl http://a.test/ -F a=hunter2", '"form" is not supported'),
        ("curl file:///hunter2", "http:// or https://"),
        ("curl " + "a" * MAX_SIZE, "over the limit"),
    ],
    ids=range(13),
)
def test_a_mistake_is_named_and_quotes_no_value(tmp_path, command, words):
    (tmp_path / "copied").write_text(command)
    with pytest.raises(TemplatesError, match=words) as error:
        read_curl(str(tmp_path / "copied"))
    assert "hunter2" not in str(error.value)


def test_a_command_may_be_in_a_code_fence():
    assert parse_curl("```sh\ncurl http://shop.test/ -d a=1\n```\n").body == "a=1"
