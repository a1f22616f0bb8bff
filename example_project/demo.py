"""Serves the demo site on a free port, crawls it with one spider and prints the items as JSON lines."""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from demo_site import serve

SPIDERS = [
    "shop",
    "products",
    "jobs",
    "catalogue",
    "backlog",
    "showroom",
    "outlet",
    "api_offsets",
    "api_cursors",
    "branches",
]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("spider", choices=SPIDERS)
    spider = parser.parse_args().spider
    with serve() as site, TemporaryDirectory() as folder:
        print(f"Crawling {site}/ with example_project/example/spiders/{spider}.py", file=sys.stderr)
        options = [spider, "-a", f"site={site}", "-s", f"TEMPLATE_CLUE_STORE={Path(folder, 'clues.sqlite')}"]
        status = crawl(*options)
        if status or spider != "backlog":
            return status
        print("Taking the clues that it stored", file=sys.stderr)
        return crawl(*options, "-s", "TEMPLATE_TAKE_CLUES=product")


def crawl(*options: str) -> int:
    command = [sys.executable, "-m", "scrapy", "crawl", *options, "-o", "-:jsonlines", "--loglevel=WARNING"]
    # On its first cookie, Scrapy would download the public suffix list.
    offline = {**os.environ, "TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS": ""}
    return subprocess.call(command, cwd=Path(__file__).parent, env=offline)


if __name__ == "__main__":
    sys.exit(main())
