"""A value's cell never leaves its label's row, if that row has a cell for it."""

import pytest

from scrapy_templates import Template

VALUE = '<td class="v">${x}</td>'
COLOUR = "<tr><th>Colour<td class=v>red</table>"


@pytest.mark.parametrize(
    ("source", "page", "expected"),
    [
        (f"<th>Weight</th>{VALUE}", f"<table><tr><th>Weight<td>n/a{COLOUR}", []),
        (f"<td><b>Weight</b></td>{VALUE}", f"<table><tr><td><b>Weight</b><td>n/a{COLOUR}", []),
        ('<th>Weight</th><td class="v">${x}', f"<table><tr><th>Weight<td>n/a{COLOUR}", []),
        (f"<th>Weight</th><optional>{VALUE}</optional>", f"<table><tr><th>Weight<td>n/a{COLOUR}", [None]),
        (f"<th>Weight</th>{VALUE}", f"<table><tr><th>Weight<td>:<td class=v>9{COLOUR}", ["9"]),
        (f"<th>Weight</th>{VALUE}", f"<table><tr><th>Weight<td><table><td class=v>9</table>{COLOUR}", ["9"]),
        (f"<th>Weight</th>...{VALUE}", f"<table><tr><th>Weight<td>n/a{COLOUR}", ["red"]),
        ('<dt>Weight</dt><dd class="v">${x}</dd>', "<dl><dt>Weight<dd>n/a<dt>Colour<dd class=v>red</dl>", []),
        # A cell that captures is no label, so a record may go on in the next row.
        (f"<th>${{name}}</th>{VALUE}", "<table><tr><th>Desk<td>new<tr><td class=v>9</table>", ["9"]),
    ],
)
def test_where_a_value_is_sought(source, page, expected):
    template = Template(source)
    for _ in range(10):  # After some uses, a template takes its shortcut.
        assert [record["x"] for record in template.extract(page)] == expected
