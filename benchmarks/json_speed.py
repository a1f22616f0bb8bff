"""JSON templates beside extruct and beside json.loads: python benchmarks/json_speed.py [CORPUS]

CORPUS is a folder with whole recipe pages, as pairs/*/*.html.gz. It needs extruct.
Exits with 1 if a target is missed, or if the records of an API response differ from the loop's.
"""

import gzip
import json
import random
import sys
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

from engines import ENGINES, say_if_rust_is_missing, using

from scrapy_templates import Template

RECIPE_PAGES = "pairs/*/*.html.gz"
API_ROUNDS = 41
CORPUS_ROUNDS = 3
TIMES_AS_FAST_AS_EXTRUCT = 5
TIMES_AS_LONG_AS_A_LOOP = 3

RECIPE = Template(
    '<anywhere>{"@type": "Recipe", "name": ${title}, "recipeIngredient": [${ingredients}]}</anywhere>'
)
FIELDS = '"id": ${id}, "title": ${title}, "price": ${price}, "seller": {"name": ${seller}}, "tags": [${tags}]'
API_TEMPLATES = {
    "with the way there": Template('{"results": [{' + FIELDS + "}]}"),
    "sought at any depth": Template("{" + FIELDS + "}"),
}


class Timing(NamedTuple):
    """Medians over the rounds: each side's milliseconds for a page, and our time divided by the peer's."""

    peer: float
    ours: float
    ratio: float


def cpu_seconds(read, pages):
    started = time.process_time()
    for page in pages:
        read(page)
    # glibc merges the small blocks that were freed, such as lxml's nodes, only when a large one is asked for.
    # Without this, the other reader would be charged for that.
    bytearray(8192)
    return time.process_time() - started


def compare(peer, ours, batches, rounds):
    """Time two readers. They take turns on each short batch of pages, so that both meet the same load."""
    pages = sum(map(len, batches))
    timings = []
    for _ in range(rounds):
        peer_seconds = our_seconds = 0
        for batch in batches:
            peer_seconds += cpu_seconds(peer, batch)
            our_seconds += cpu_seconds(ours, batch)
        timings.append((peer_seconds / pages * 1000, our_seconds / pages * 1000, our_seconds / peer_seconds))
    return Timing(*map(median, zip(*timings, strict=True)))


def api_response(results):
    rng = random.Random(results)
    products = []
    for number in range(results):
        product = {
            "id": number,
            "title": f"Stoneware mug {rng.randrange(10**6)}",
            "url": f"https://shop.example/p/{number}",
            "description": "Thrown by hand and glazed in small batches. " * 3,
            "price": rng.randrange(100, 9999) / 100,
            "currency": "EUR",
            "in_stock": rng.random() < 0.8,
            "updated": "2024-03-01T10:30:00Z",
            "seller": {"id": rng.randrange(99), "name": f"Pottery {rng.randrange(99)}", "reviews": 12},
            "tags": rng.sample(["mug", "kitchen", "gift", "blue", "sale"], 3),
        }
        products.append(product)
    return json.dumps({"total": results, "next": None, "results": products})


def by_hand(text):
    records = []
    for result in json.loads(text)["results"]:
        record = {
            "id": result["id"],
            "title": result["title"],
            "price": result["price"],
            "seller": result["seller"]["name"],
            "tags": result["tags"],
        }
        records.append(record)
    return records


def report_api():
    """Print how many times as long as the loop each template takes, and say whether all meet the target."""
    is_met = True
    for results in (50, 1000):
        pages = [api_response(results)] * (1000 // results)
        for name, template in API_TEMPLATES.items():
            if template.extract(pages[0]) != by_hand(pages[0]):
                sys.exit(f"{name}: the template and the loop give different records")
            timing = compare(by_hand, template.extract, [pages], API_ROUNDS)
            print(
                f"API, {results:4} results, {name:20} loop {timing.peer:6.2f} ms, "
                f"template {timing.ours:6.2f} ms: {timing.ratio:.2f} times as long"
            )
            is_met = is_met and timing.ratio <= TIMES_AS_LONG_AS_A_LOOP
    return is_met


def recipes_by_extruct(text):
    """Its quickest way: JSON-LD alone."""
    import extruct

    waiting = extruct.extract(text, syntaxes=["json-ld"], errors="ignore").get("json-ld", [])
    while waiting:
        node = waiting.pop(0)
        if not isinstance(node, dict):
            continue
        if "Recipe" in str(node.get("@type")) and "name" in node and "recipeIngredient" in node:
            return [{"title": node["name"], "ingredients": node["recipeIngredient"]}]
        waiting += node.get("@graph") or []
    return []


def report_linked_data(folder):
    """Print how many times as fast as extruct the template is, and say whether that meets the target."""
    pages = [gzip.decompress(path.read_bytes()).decode() for path in sorted(folder.glob(RECIPE_PAGES))]
    if not pages:
        sys.exit(f"{folder} holds no {RECIPE_PAGES}")
    readers = [recipes_by_extruct, RECIPE.extract]
    theirs_found, ours_found = (sum(bool(read(page)) for page in pages) for read in readers)
    timing = compare(*readers, [[page] for page in pages], CORPUS_ROUNDS)
    print(
        f"JSON-LD, {len(pages)} pages: extruct {timing.peer:.2f} ms, {theirs_found} recipes; "
        f"template {timing.ours:.2f} ms, {ours_found} recipes: {1 / timing.ratio:.1f} times as fast"
    )
    return 1 / timing.ratio >= TIMES_AS_FAST_AS_EXTRUCT


def main(corpus=None):
    say_if_rust_is_missing()
    results = []
    for engine in ENGINES:
        print(f"On the {engine} engine")
        with using(engine):
            results.append(report_api())
            if corpus:
                results.append(report_linked_data(Path(corpus)))
    if not corpus:
        print("JSON-LD is not timed: no corpus was given.")
    if not all(results):
        sys.exit("A target is missed.")


if __name__ == "__main__":
    main(*sys.argv[1:])
