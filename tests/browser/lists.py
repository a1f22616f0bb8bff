"""Lists that only JavaScript fills, and a spider for them."""

import json

from tests.support.processes import run_spider

# The browser is to reach nothing but the test's own site.
QUIET = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"]
TEMPLATE = '<li><a href="${url}">${name}</a></li>'

APPEND = "list.insertAdjacentHTML('beforeend', rows(batches[++at]))"
REPLACE = "list.innerHTML = rows(batches[++at])"


def js_list(batches, click=REPLACE, end="button.remove()", before=""):
    """Each letter of a batch is a record. ``end`` runs once the last batch is shown."""
    return f"""{before}<ul></ul><nav><button class="go">Go</button></nav><script>
        const list = document.querySelector("ul"), button = document.querySelector("nav .go");
        const rows = names => [...names]
            .map(name => `<li><a href="/item/${{name}}">${{name}}</a></li>`).join("");
        const batches = {json.dumps(batches)}, pause = time => new Promise(done => setTimeout(done, time));
        let at = 0;
        setTimeout(() => list.innerHTML = rows(batches[0]), 200);
        button.onclick = async () => {{ {click}; if (at == batches.length - 1) {{ {end} }} }};
    </script>"""


def crawl_lists(folder, site, paths, clues, more="", **settings):
    source = f"""
        import scrapy
        from scrapy_templates import *

        class Lists(scrapy.Spider):
            name = "lists"
            start_urls = {[site.url(path) for path in paths]}
            TEMPLATE = {TEMPLATE!r}
            CLUES = [{clues}]
            {more}
    """
    return run_spider(folder, source, settings={"PLAYWRIGHT_LAUNCH_OPTIONS": {"args": QUIET}, **settings})


def names(result):
    return "".join(result.values("name"))


def open_pages(result):
    return result.stats["playwright/page_count"] - result.stats["playwright/page_count/closed"]


def stops(result):
    stats = result.theme_stats().items()
    return {key.partition("/")[2]: value for key, value in stats if key.startswith("paging_stopped/")}
