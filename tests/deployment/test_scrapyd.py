"""The example project on a real Scrapyd, which has only the zipped egg to read from."""

import json
import shutil
from urllib.request import urlopen

import pytest

from tests.deployment.scrapyd import running_scrapyd
from tests.support.processes import ROOT, crawl, write_files

SEARCH = {"skills": "python", "locations": "CA-San Jose, ca-oakland", "payrate": "40"}
# A plugin names its site's port, so the example downloads its own, and this spider has one as a file.
PLUGIN_SPIDER = """
    import scrapy
    from scrapy_templates import Sherlock

    class Plugin(scrapy.Spider):
        name = "plugin"
        SEARCH = Sherlock("plugins/gigfinder.src")
"""


@pytest.fixture(scope="module")
def project(site, tmp_path_factory):
    folder = tmp_path_factory.mktemp("source") / "project"
    shutil.copytree(ROOT / "example_project", folder, ignore=shutil.ignore_patterns(".*", "__pycache__"))
    with urlopen(f"{site}/gigfinder/plugin.src") as plugin:
        files = {"plugin.py": PLUGIN_SPIDER, "plugins/gigfinder.src": plugin.read()}
    write_files(folder / "example/spiders", files)
    return folder


@pytest.fixture(scope="module")
def scrapyd(project, tmp_path_factory):
    with running_scrapyd(tmp_path_factory.mktemp("scrapyd")) as server:
        server.deploy(project)
        yield server


def in_order(items):
    return sorted(items, key=json.dumps)


@pytest.mark.parametrize(
    ("spider", "args"),
    [("catalogue", {}), ("jobs", {}), ("board_query", SEARCH), ("plugin", {"query": "python"})],
    ids=["template file", "frame file", "lookup file", "plugin file"],
)
def test_a_job_gives_the_items_of_a_local_crawl(scrapyd, project, site, spider, args):
    args = args if spider == "plugin" else {**args, "site": site}
    local = crawl("crawl", spider, cwd=project, args=args)
    items, log = scrapyd.run(spider, **args)
    assert len(local.items) > 5, local.log
    assert in_order(items) == in_order(local.items), log
