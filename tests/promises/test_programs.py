"""What a program written against a release can call, name or unpickle."""

import json
import pickle
from itertools import zip_longest

import pytest
from scrapy.http import HtmlResponse
from scrapy.utils.misc import load_object

from scrapy_templates.commands.dispatch import dispatch
from tests.promises.surface import flags_in, parameters_of, resolve

PAGE = "<li><b>pen</b><i>1</i><i>2</i></li><li><b>ink</b></li>"
RECORDS = [{"name": "PEN", "sizes": [1, 2]}, {"name": "INK", "sizes": []}]


@pytest.fixture
def surface(release):
    return json.loads((release / "surface.json").read_text())


def positional(parameters):
    return [each["name"] for each in parameters if each["kind"].startswith("POSITIONAL")]


def test_every_call_is_still_accepted(surface):
    for name, released in surface["signatures"].items():
        current = parameters_of(resolve(name))
        assert positional(current)[: len(positional(released))] == positional(released), name
        by_name = {each["name"]: each for each in current}
        for old in released:
            new = by_name.pop(old["name"])
            assert new["kind"] in (old["kind"], "POSITIONAL_OR_KEYWORD"), name
            assert old["default"] in (None, new["default"]), name
        assert [each for each in by_name.values() if not (each["default"] or "VAR" in each["kind"])] == []


def test_every_class_keeps_its_path(surface):
    assert [path for path in surface["paths"] if not isinstance(load_object(path), type)] == []


def test_every_flag_is_still_offered(surface, capsys):
    for subcommand, flags in surface["flags"].items():
        with pytest.raises(SystemExit):
            dispatch([subcommand, "--help"], None)
        assert set(flags) - set(flags_in(capsys.readouterr().out)) == set(), subcommand


def test_pickles_load_and_work(release):
    objects = pickle.loads((release / "objects.pickle").read_bytes())
    assert objects["template"].extract(PAGE) == objects["frame with a template"].extract(PAGE) == RECORDS
    assert objects["frame"].extract(PAGE) == [{"name": "pen"}, {"name": "ink"}]
    assert objects["theme"].template == objects["template"]

    links = '<b>1</b> <a href="/2">2</a> <a rel="next" class="more" href="/2">More</a> <a href="/p/1">Pen</a>'
    page = HtmlResponse("http://shop.test/", body=links, encoding="utf-8")
    next_, _, marker, pattern = objects["theme"].clues
    for clue, path in zip_longest([pattern, next_, marker, *objects["clues"]], ["/p/1"], fillvalue="/2"):
        assert clue.links(page) == [f"http://shop.test{path}"]
    assert next_.limit == 3


def test_a_frames_result_keeps_its_attributes(release):
    result = pickle.loads((release / "objects.pickle").read_bytes())["frame"].run(PAGE)
    assert (len(result.records), result.count, result.next_url) == (2, None, None)
