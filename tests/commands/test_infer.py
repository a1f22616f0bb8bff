import json
from pathlib import Path

from scrapy_templates import Template
from tests.commands.shop import FILES, UNSEEN


def test_the_template_is_data_and_its_sample_a_message(call):
    status, out, err = call("infer saved")
    assert status == 0
    assert "Lamp" in Template(out).first(UNSEEN).values()
    assert "Oak desk" in json.loads(err.splitlines()[1]).values()


def test_records_need_one_page(call):
    _, out, _ = call("infer list.html --records")
    assert [row["name"] for row in Template(out).extract(FILES["list=2.html"])] == ["Tape", "Clip", "Ruler"]


def test_each_class_gets_a_file(call):
    assert call("infer saved list.html list=2.html -o t.html")[:2] == (0, "")
    products, lists = (Template(Path(f"t-{number}.html").read_text()) for number in (1, 2))
    assert products.first(UNSEEN) and lists.first(FILES["list.html"])
    assert not products.first(FILES["list.html"])
    assert '"t-1.html" exists' in call("infer saved list.html list=2.html -o t.html")[2]


def test_a_lone_page_costs_no_other_class_its_template(call):
    status, out, err = call("infer list.html saved")
    assert status == 1
    assert "class 1 of 2: list.html\nno template: " in err
    assert "Lamp" in Template(out).first(UNSEEN).values()
