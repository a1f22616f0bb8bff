"""Serves the demo site on a free port, crawls it with one spider and prints the items as JSON lines."""

import argparse
import subprocess
import sys
from pathlib import Path

from demo_site import serve


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("spider", choices=["shop", "products", "jobs"])
    spider = parser.parse_args().spider
    with serve() as site:
        print(f"Crawling {site}/ with example_project/example/spiders/{spider}.py", file=sys.stderr)
        crawl = ["crawl", spider, "-a", f"site={site}", "-o", "-:jsonlines", "--loglevel=WARNING"]
        return subprocess.call([sys.executable, "-m", "scrapy", *crawl], cwd=Path(__file__).parent)


if __name__ == "__main__":
    sys.exit(main())
