"""Pages behind a login, with real processes and two sites."""

import json
from base64 import b64encode

from scrapy import version_info

from tests.commands.shop import listing, product
from tests.support.processes import crawl, scrapy
from tests.support.server import Reply, Site, redirect

QUICK = ("-s", "TELNETCONSOLE_ENABLED=0", "-s", "REMOTE_CONTROL_ENABLED=0")
SECRETS = {
    "SHOP_COOKIE": 'sid=cookie1Secret; prefs={"a": 1}',
    "SHOP_API_KEY": "header2Secret",
    "SHOP_TOKEN": "query3Secret",
    "SHOP_CSRF": "body4Secret",
    "SHOP_USER": "ann:password5Secret",
}
BASIC = "Basic " + b64encode(SECRETS["SHOP_USER"].encode()).decode()
BODY = '{"q": "pens", "csrf": "body4Secret"}'


def guarded(page):
    """A page that needs the login, and repeats all of it."""

    def answer(visit):
        sent = [visit.headers[name] for name in ("Cookie", "X-Api-Key", "Authorization")]
        if sent != [SECRETS["SHOP_COOKIE"], SECRETS["SHOP_API_KEY"], BASIC]:
            return Reply("Log in", 401)
        if visit.path.startswith("/find") and (visit.method, visit.body.decode()) != ("POST", BODY):
            return Reply("No", 400)
        echo = f"<!-- {sent} {visit.path} {visit.body} --><meta name=csrf-token content=fresh6Secret12345>"
        return page + echo

    return answer


def copied(url):
    return (
        f"curl '{url.replace('://', '://ann:password5Secret@')}' -H 'Content-Type: application/json' "
        f"-H 'X-Api-Key: header2Secret' -b '{SECRETS['SHOP_COOKIE']}' --data-raw '{BODY}'"
    )


def test_a_copied_post_becomes_a_spider_and_a_fixture_without_its_secrets(tmp_path):
    def templates(*arguments, **options):
        return scrapy("templates", *arguments, *QUICK, "-L", "DEBUG", cwd=tmp_path, **options)

    with Site({"/3": listing("Rope", "Twine")}) as other, Site() as site:
        site.pages = {
            "/find?token=query3Secret": guarded(listing("Pen", "Ink") + '<a rel="next" href="/2">Next</a>'),
            "/2": guarded(listing("Tape", "Clip") + '<a rel="next" href="/away">Next</a>'),
            "/away": redirect(other.url("/3")),
        }
        command = copied(site.url("/find?token=query3Secret"))
        made = templates("new", "shop", "--curl", "-", "name=Pen", stdin=command)
        assert made.returncode == 0, made.stderr
        crawled = crawl("runspider", "shop.py", cwd=tmp_path, env=SECRETS, settings={"LOG_LEVEL": "DEBUG"})
        unset = crawl("runspider", "shop.py", cwd=tmp_path, env={**SECRETS, "SHOP_COOKIE": ""})
        live = templates("check", "shop.py", "--live", env=SECRETS)

    assert crawled.values("name") == ["Clip", "Ink", "Pen", "Rope", "Tape", "Twine"], crawled.log
    # Scrapy 2.13's runspider exits with 0 whichever component fails.
    assert unset.status == (1 if version_info >= (2, 14) else 0)
    assert not unset.items
    assert "environment variables: SHOP_COOKIE (the Cookie header)" in unset.log
    assert (live.returncode, "ok, 2 records" in live.stderr) == (0, True), live.stderr
    files = [path.read_text("latin-1") for path in tmp_path.rglob("*") if path.is_file()]
    elsewhere = [f"{visit.path} {visit.headers}" for visit in other.visits]
    assert len(files) >= 4 and len(elsewhere) == 1
    for text in [*files, *elsewhere, made.stderr, crawled.log, unset.log, live.stderr]:
        assert "Secret" not in text and BASIC[6:] not in text


def test_detail_pages_get_the_login_only_on_its_own_site(tmp_path):
    def detail(name):
        def answer(visit):
            if visit.headers["X-Api-Key"] != "header2Secret":
                return Reply("Log in", 401)
            return product(name, f"{len(name)}.50") + "<!-- header2Secret query3Secret -->"

        return answer

    with Site({"/p/3": product("Rope", "9.50")}) as other, Site() as site:
        links = {"Pen": "/p/1", "Glue": "/p/2", "Rope": other.url("/p/3"), "Spy": other.url("/query3Secret")}
        rows = "".join(f'<li><a href="{url}">{name}</a></li>' for name, url in links.items())
        site.pages = {"/": f"<ul>{rows}</ul>", "/p/1": detail("Pen"), "/p/2": detail("Glue")}
        arguments = [site.url("/?token=query3Secret"), "name=Pen", "-H", "X-Api-Key: header2Secret", *QUICK]
        made = scrapy("templates", "new", "shop", *arguments, "--detail", "url", "price=3.50", cwd=tmp_path)
    assert (made.returncode, other.paths) == (0, ["/p/3"]), made.stderr
    assert '{"price": "4.50"}' in made.stderr
    files = [path.read_text("latin-1") for path in tmp_path.rglob("*") if path.is_file()]
    assert "Secret" not in "".join([*files, made.stderr, str(other.visits[0].headers)])


def test_a_redirect_takes_no_secret_body_to_another_site(tmp_path):
    with Site() as other, Site({"/": Reply(status=307, headers={"Location": other.url("/")})}) as site:
        command = f"curl {site.url('/')} -d pin=1234"
        tried = scrapy("templates", "try", "<p>${a}</p>", "--curl", command, *QUICK, cwd=tmp_path)
    assert (tried.returncode, other.visits) == (2, [])
    assert "a secret of the login to another site" in tried.stderr


def test_cookies_outlast_a_redirect_and_stay_out_of_the_report(tmp_path):
    pages = {
        "/old": Reply(status=302, headers={"Location": "/login", "Set-Cookie": "sid=renewed2Secret"}),
        "/login": lambda visit: f"<p>{visit.headers['Cookie']}</p>",
    }
    with Site(pages) as site:
        arguments = [site.url("/old?token=query3Secret"), "-b", "sid=first1Secret; lang=en", *QUICK]
        tried = scrapy("templates", "try", "<p>${a}</p>", *arguments, "--report", "r.html", cwd=tmp_path)
    assert site.visits[-1].headers["Cookie"] == "sid=renewed2Secret; lang=en"
    assert json.loads(tried.stdout) == {"a": "sid=REDACTED; lang=en"}
    assert "read as REDACTED" in tried.stderr
    assert "token=REDACTED redirects to a login page" in tried.stderr
    assert "Secret" not in tried.stderr + (tmp_path / "r.html").read_text()
