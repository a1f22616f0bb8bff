"""The shop and the spider that the stored files were made with. Neither may change."""

from tests.support.processes import ADDONS, crawl, write_files

SPIDER = """
    import os

    import scrapy
    from scrapy_templates import Info, Next, Theme

    class Shop(scrapy.Spider):
        name = "shop"
        start_urls = ["http://shop.test/"]
        TEMPLATE = '<li><a href="${url|url}">${title}</a><b>${price|price}</b><i>${added|date}</i></li>'
        CLUES = [Next(), Info("url", theme="book", merge=True, later="LATER" in os.environ)]
        THEMES = {"book": Theme(template="<p>${blurb}</p>")}
"""
ON_LISTS = {"/": range(4), "/?page=2": range(4, 6)}
ITEMS = [
    {
        "url": f"http://shop.test/book/{number}",
        "title": f"Café {number}",
        "price": f"{number}.50",
        "added": "2024-02-29",
        "blurb": f"About {number}",
    }
    for number in range(6)
]
# Scrapy's own default differs between its versions, and a job must be resumed with the queue that it had.
JOB = {"JOBDIR": "job", "SCHEDULER_PRIORITY_QUEUE": "scrapy.pqueues.ScrapyPriorityQueue"}
SHARED_QUEUE = {
    "SCHEDULER": "scrapy_redis.scheduler.Scheduler",
    "DUPEFILTER_CLASS": "scrapy_redis.dupefilter.RFPDupeFilter",
    "SCHEDULER_PERSIST": True,
}


def pages():
    found = {f"/book/{number}": f"<p>About {number}</p>" for number in range(len(ITEMS))}
    for path, numbers in ON_LISTS.items():
        rows = (f'<li><a href="/book/{n}">Café {n}</a><b>£{n}.50</b><i>2024-02-29</i></li>' for n in numbers)
        found[path] = "".join(rows)
    found["/"] += '<a rel="next" href="/?page=2">Next</a>'
    return {f"http://shop.test{path}": page for path, page in found.items()}


def run_shop(folder, site, later=False, **settings):
    """The site serves as a proxy, so that stored URLs hold no port."""
    write_files(folder, {"spider.py": SPIDER})
    env = {"http_proxy": site.url(""), "no_proxy": "", **({"LATER": "1"} if later else {})}
    return crawl("runspider", "spider.py", cwd=folder, settings={"ADDONS": ADDONS, **settings}, env=env)
