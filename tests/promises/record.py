"""Stores what a release writes, for later releases to open. Never rewrite a folder that exists.

In a checkout of the release, with the lowest allowed Scrapy: ``python -m tests.promises.record FOLDER``.
"""

import json
import pickle
import re
import sys
import tempfile
from pathlib import Path
from shutil import copytree, ignore_patterns

from redis import Redis

from scrapy_templates import Frame, Info, Marker, Next, Pattern, Relative, Single, Template, Theme
from tests.promises import surface
from tests.promises.shop import JOB, SHARED_QUEUE, pages, run_shop
from tests.support.processes import scrapy
from tests.support.redis import redis_server
from tests.support.server import Site

PAUSE = {"CLOSESPIDER_ITEMCOUNT": 1, "CONCURRENT_REQUESTS": 1, "DOWNLOAD_DELAY": 0.2}


def objects():
    row = "<li><b>${name|upper}</b><repeat><i>${sizes|int}</i></repeat></li>"
    template = Template(row, {"upper": str.upper})
    cells = [["REGEX", re.compile(r"<b>(\w+)</b>"), "name"]]
    return {
        "template": template,
        "frame": Frame(["HTML", [["HIT*", [["BODY", "<li>", "</li>", cells]]]]]),
        "frame with a template": Frame(["HTML", [["HIT*", [["TEMPLATE", row]]]]], {"upper": str.upper}),
        "theme": Theme(template, clues=[Next(limit=3), Info("name"), Marker("More"), Pattern("/p/")]),
        "clues": [Relative("b"), Single("a.more")],
    }


def redis_commands(url):
    """The commands that would fill a server with the same data. Bytes are written as Latin-1."""
    with Redis.from_url(url) as client:
        readers = {
            b"string": lambda key: ["SET", key, client.get(key)],
            b"set": lambda key: ["SADD", key, *sorted(client.smembers(key))],
            b"list": lambda key: ["RPUSH", key, *client.lrange(key, 0, -1)],
            b"hash": lambda key: ["HSET", key, *sum(client.hgetall(key).items(), ())],
            b"zset": lambda key: ["ZADD", key, *scored(client.zrange(key, 0, -1, withscores=True))],
        }
        commands = [readers[client.type(key)](key) for key in sorted(client.keys())]
    return [
        [part.decode("latin-1") if isinstance(part, bytes) else part for part in each] for each in commands
    ]


def scored(members):
    return [part for member, score in members for part in (str(score), member)]


def write_json(path, data):
    path.write_text(json.dumps(data, indent=1) + "\n")


def record_crawls(folder, site):
    given = {"job": run_shop(folder, site, **JOB, **PAUSE).items}
    with redis_server() as url:
        given["queue"] = run_shop(folder, site, REDIS_URL=url, **SHARED_QUEUE, **PAUSE).items
        write_json(folder / "queue.redis.json", redis_commands(url))
    with redis_server() as url:
        for name, store in {"sqlite": "clues.sqlite", "redis": url}.items():
            run_shop(folder, site, later=True, TEMPLATE_CLUE_STORE=store)
            taking = {"TEMPLATE_CLUE_STORE": store, "TEMPLATE_TAKE_CLUES": "book"}
            given[name] = run_shop(folder, site, later=True, **taking, **PAUSE).items
        write_json(folder / "clues.redis.json", redis_commands(url))
    write_json(folder / "items-given.json", given)


def record(destination):
    with tempfile.TemporaryDirectory() as name, Site(pages()) as site:
        folder = Path(name)
        record_crawls(folder, site)
        proxy = {"http_proxy": site.url(""), "no_proxy": ""}
        scrapy("templates", "check", "--save", "spider.py", "http://shop.test/", cwd=folder, env=proxy)
        (folder / "objects.pickle").write_bytes(pickle.dumps(objects()))
        write_json(folder / "surface.json", surface.describe())
        copytree(folder, destination, ignore=ignore_patterns("spider.py", "__pycache__"))


if __name__ == "__main__":
    record(sys.argv[1])
