from shutil import which

from scrapy_templates import Template
from scrapy_templates.markup import Page
from scrapy_templates.report import Trial, render
from tests.support.processes import scrapy

BUSY_PAGE = """<html><head><base href="{0}/"><meta http-equiv="refresh" content="0; url={0}/moved">
<link rel="stylesheet" href="{0}/sheet"><link rel="prefetch" href="{0}/next"><script src="{0}/code"></script>
<style>@import "{0}/import"; h1 {{ background: url({0}/back); display: none }}</style></head>
<body onload="console.log('ran')"><script>console.log('ran'); fetch('{0}/fetched')</script>
<h1 style="border-image: u\\72l({0}/border)">&lt;img src={0}/text onerror=console.log('ran')&gt;</h1>
<img src="{0}/image" srcset="{0}/large 2x" onerror="console.log('ran')"><iframe src="{0}/frame"></iframe>
<video poster="{0}/poster"></video><object data="{0}/object"></object><svg><image href="{0}/svg"/></svg>
<a href="{0}/link">A link</a></body></html>"""


def test_the_report_runs_no_script_and_requests_nothing(chromium, site, tmp_path):
    from playwright.sync_api import sync_playwright

    site.pages["/"] = BUSY_PAGE.format(site.url(""))
    flags = ["--report", "r.html", "-s", "METAREFRESH_ENABLED=0"]
    result = scrapy("templates", "try", "<h1>${title}</h1>", site.url(), *flags, cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    report, requests, messages = (tmp_path / "r.html").as_uri(), [], []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=which("chromium") or which("chromium-browser"))
        tab = browser.new_page()
        tab.on("request", lambda request: requests.append(request.url))
        tab.on("console", lambda message: messages.append(message.text))
        tab.goto(report, wait_until="networkidle")
        text = f"<img src={site.url('/text')} onerror=console.log('ran')>"
        mark = tab.frame_locator("iframe").locator("mark")
        assert (tab.inner_text("td"), mark.inner_text(), mark.is_visible()) == (text, text, True)
        assert (requests, site.paths) == ([report], ["/"])
        assert "ran" not in messages

        # The page itself does both, so the checks above can fail.
        site.pages["/"] = site.pages["/"].replace("refresh", "other")
        tab.goto(site.url())
        assert "ran" in messages
        assert "/image" in site.paths


def test_the_report_opens_at_the_first_match_and_then_scrolls_freely(chromium, tmp_path):
    from playwright.sync_api import expect, sync_playwright

    filler = "<p>filler</p>" * 300
    page = Page(f"<h1>Top</h1>{filler}<li><b>Pen</b></li>{filler}<li><b>Ink</b></li>{filler}")
    sources = ["<li><b>$<name></b></li>", "<anywhere><b>${name}</b></anywhere>", "<li><i>${near}</i></li>"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=which("chromium") or which("chromium-browser"))
        tab = browser.new_page()
        for number, source in enumerate(sources):
            report = tmp_path / f"{number}.html"
            report.write_bytes(render("", source, [Trial(Template(source), "page", page)]))
            tab.goto(report.as_uri())
            copy = tab.frame_locator("iframe")
            expect(copy.locator("li").first).to_be_in_viewport()
            assert tab.inner_text("pre mark") in ("$<name>", "${name}", "${near}")
            tab.wait_for_timeout(1000)
            expect(copy.locator("li").first).to_be_in_viewport()
            copy.locator("h1").scroll_into_view_if_needed()
            expect(copy.locator("h1")).to_be_in_viewport()
