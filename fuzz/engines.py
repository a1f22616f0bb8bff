"""Fuzzes the compiled engine against the Python one with atheris, outside CI.

    pip install atheris
    python fuzz/engines.py [libFuzzer's options]

It runs for ten minutes, guided by the branches of the Python engine. Any difference in matches, captures,
records, near misses or stalls is a finding. So is any exception but our own errors, and an input that
takes 20 s.
"""

import logging
import sys
from functools import lru_cache
from pathlib import Path
from random import Random
from tempfile import mkdtemp

import atheris

sys.path.insert(0, str(Path(__file__).parent.parent))
with atheris.instrument_imports(include=["scrapy_templates.markup", "scrapy_templates.template.engine"]):
    from scrapy_templates import Template, TemplatesError
    from tests.engines import generated_tables
    from tests.engines.comparing import assert_agree
    from tests.engines.test_cases import CASES
    from tests.engines.test_generated import UNUSUAL
    from tests.template import generated

# Separates the template from the page that it is run on.
BREAK = b"\f\f"
PIECES = [piece.encode(errors="surrogatepass") for piece in UNUSUAL + generated.NOISE]


@lru_cache(maxsize=4096)
def compiled(source):
    try:
        return Template(source)
    except TemplatesError:
        return None


def decoded(data):
    try:
        return data.decode(errors="surrogatepass")
    except UnicodeDecodeError:
        return data.decode(errors="replace")


def check(data):
    source, _, page = map(decoded, data.partition(BREAK))
    # A date such as "2 hours ago" differs from one call to the next.
    if "date" not in source and (template := compiled(source)):
        assert_agree(template, page, encodings=["utf-8"] if len(data) % 4 == 0 else [])


def mutate(data, most_bytes, seed):
    """Mostly change the page, since few changes of a template leave it valid."""
    random = Random(seed)
    source, _, page = data.partition(BREAK)
    roll, at = random.random(), random.randint(0, len(page))
    if roll < 0.15:
        source = atheris.Mutate(source, len(source) + 50)
    elif roll < 0.3:
        page = page[:at] + random.choice(PIECES) + page[at:]
    elif roll < 0.6:
        tags = page.split(b"<")
        first = random.randrange(len(tags))
        tags.insert(random.randint(1, len(tags)), b"<".join(tags[first : first + random.randint(1, 4)]))
        page = b"<".join(tags)
    else:
        page = atheris.Mutate(page, len(page) + 50)
    return (source + BREAK + page)[:most_bytes]


def seeds():
    for case in CASES.values():
        yield case["template"], case["page"]
    for seed in range(200):
        for generator in (generated, generated_tables):
            source, pages = generator.comparisons(seed)
            yield from ((source, page) for page in pages[-1:])


def main(*options):
    logging.disable()
    folder = Path(mkdtemp())
    for number, pair in enumerate(seeds()):
        (folder / str(number)).write_bytes(BREAK.join(part.encode(errors="surrogatepass") for part in pair))
    limits = ["-max_total_time=600", "-timeout=20", "-max_len=2000"]
    atheris.Setup([sys.argv[0], str(folder), *limits, *options], check, custom_mutator=mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
