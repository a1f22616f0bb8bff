"""A newcomer can follow one response through the Scrapy glue, and a crawl runs only what it uses."""

from pathlib import Path

from scrapy_templates import crawling
from tests.support.processes import run_spider

GLUE = ("crawling/", "middlewares/", "pipelines/", "canonical/", "addon.py", "item_classes.py")

# It notes each file of the package in which a function runs, from the first download until the end.
TRACED = """
    import sys
    import scrapy
    from scrapy_templates import Next

    class Traced(scrapy.Spider):
        name = "traced"
        TEMPLATE = "<h2>${name}</h2>"
        CLUES = [Next()]

        @classmethod
        def from_crawler(cls, crawler, url):
            spider = super().from_crawler(crawler, start_urls=[url], files={})
            crawler.signals.connect(spider.begin, scrapy.signals.request_reached_downloader)
            crawler.signals.connect(spider.end, scrapy.signals.spider_idle)
            return spider

        def begin(self):
            sys.setprofile(self.note)

        def note(self, frame, event, argument):
            _, is_ours, file = frame.f_code.co_filename.replace("\\\\", "/").rpartition("/scrapy_templates/")
            if is_ours and event == "call":
                self.files[file] = None

        def end(self):
            sys.setprofile(None)
            self.crawler.stats.set_value("files", " ".join(self.files))
"""


def test_a_template_with_next_passes_through_at_most_ten_files(site, tmp_path):
    site.pages["/1"] = '<h2>Pen</h2><a rel="next" href="/2">Next</a>'
    site.pages["/2"] = "<h2>Ink</h2>"
    crawl = run_spider(tmp_path, TRACED, args={"url": site.url("/1")})
    assert crawl.values("name") == ["Ink", "Pen"], crawl.log
    glue = [file for file in crawl.stats["files"].split() if file.startswith(GLUE)]
    print(*glue, sep="\n")
    assert {"crawling/reading/reader.py", "crawling/following/gate.py"} <= set(glue)
    assert len(glue) <= 10, glue
    assert "browser.Browser" not in crawl.log


def test_crawling_has_at_most_ten_loose_files():
    assert len(list(Path(crawling.__file__).parent.glob("*.py"))) <= 10
