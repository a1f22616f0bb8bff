"""Serves the demo site and opens the picker on its shop. Other options go to scrapy templates pick."""

import argparse
import os
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from demo_site import serve

# The port of python -m demo_site, so that a saved spider finds the site there later.
USUAL_PORT = 8000


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--site-port", type=int, default=USUAL_PORT, help="if it is taken, any free one")
    options, for_picker = parser.parse_known_args()
    with ExitStack() as stack:
        try:
            site = stack.enter_context(serve(port=options.site_port))
        except OSError:
            site = stack.enter_context(serve())
        print(
            f"Serving {site}/ until Ctrl-C. Crawl with a saved spider in example_project/.", file=sys.stderr
        )
        return pick(f"{site}/shop/", *for_picker)


def pick(*options: str) -> int:
    command = [sys.executable, "-m", "scrapy", "templates", "pick", *options]
    # On its first cookie, Scrapy would download the public suffix list.
    offline = {**os.environ, "TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS": ""}
    with subprocess.Popen(command, cwd=Path(__file__).parent, env=offline) as picker:
        # Ctrl-C reaches the picker too, and the site stays up until that has stopped.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        return picker.wait()


if __name__ == "__main__":
    sys.exit(main())
