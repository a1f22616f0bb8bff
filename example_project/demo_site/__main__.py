"""Serves the demo site on loopback until interrupted."""

import argparse
import contextlib
import sys
import time

from demo_site import serve
from demo_site.sections import REDESIGNED, ROUTES


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m demo_site", description=__doc__)
    parser.add_argument("--port", type=int, default=8000, help="0 takes any free port (default: 8000)")
    parser.add_argument("--redesigned", action="store_true", help="serve the shop after its redesign")
    options = parser.parse_args()
    routes, port = REDESIGNED if options.redesigned else ROUTES, options.port
    try:
        with contextlib.suppress(KeyboardInterrupt), serve(routes, port) as site:
            print(f"Serving {site}/ (Ctrl-C stops it)", flush=True)
            while True:
                time.sleep(3600)
    except (OSError, OverflowError) as error:
        sys.exit(f"Cannot serve on port {port}: {error}. Choose another with --port.")


if __name__ == "__main__":
    main()
