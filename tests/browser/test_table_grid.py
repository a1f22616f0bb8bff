"""Generated tables with spans are read as Chromium lays them out."""

import random
from shutil import which

from scrapy_templates import Template

TABLES = 400
COLUMNS = 40
PIXELS = 20
STYLE = f"""<!doctype html><style>
table {{ table-layout: fixed; width: {COLUMNS * PIXELS}px; border-spacing: 0 }}
td, th {{ padding: 0; font-size: 0 }} tr {{ height: {PIXELS}px }}
</style>"""
# For each table, each of its rows below the headings and each column: the texts of the cells drawn there.
MEASURE = """() => [...document.querySelectorAll("body > table")].map(table => {
  const middle = (start, end) => (start + end) / 2;
  const rows = [...table.rows];
  const cells = rows.flatMap(row => [...row.cells]).map(cell => [cell.id, cell.getBoundingClientRect()]);
  const xs = [...rows[0].cells].map(cell => cell.getBoundingClientRect()).map(b => middle(b.left, b.right));
  return Object.fromEntries(rows.slice(1).map(row => {
    const y = middle(row.getBoundingClientRect().top, row.getBoundingClientRect().bottom);
    const covers = (x, box) => box.left < x && x < box.right && box.top < y && y < box.bottom;
    return [row.id, xs.map(x => cells.filter(([, box]) => covers(x, box)).map(([id]) => id))];
  }));
})"""
COLSPANS = ["", "", "", "", "2", "2", "3", "0", "x", " 2", "+2", "2.9", "-2"]
ROWSPANS = ["", "", "", "", "2", "2", "3", "4", "0", "70000", "x", "2px", "-2"]
BETWEEN_ROWS = [""] * 12 + ["<tbody>", "</tbody>", "</tbody><tbody>", "</thead>", "</td>", "<!-- <tr> -->"]


def generated_table(chance):
    markup = "<table><thead><tr>" + "".join(f"<th>c{column}" for column in range(COLUMNS)) + "</thead>"
    for row in range(chance.randint(1, 8)):
        markup += f"{chance.choice(BETWEEN_ROWS)}<tr id=r{row}>"
        for number in range(chance.randint(0, 4)):
            name = chance.choice(["td", "td", "th"])
            spans = {"colspan": chance.choice(COLSPANS), "rowspan": chance.choice(ROWSPANS)}
            attributes = "".join(f' {attribute}="{value}"' for attribute, value in spans.items() if value)
            inner = "<table hidden><tr><td rowspan=3>x<td>y</table>" if chance.random() < 0.05 else "x"
            markup += f"<{name} id=r{row}c{number}{attributes}>{inner}{chance.choice(['', f'</{name}>'])}"
        markup += chance.choice(["", "</tr>"])
    return markup + "</table>"


def test_every_place_has_the_cell_that_chromium_draws_there(chromium):
    from playwright.sync_api import sync_playwright

    chance = random.Random(1)
    tables = [generated_table(chance) for _ in range(TABLES)]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=which("chromium") or which("chromium-browser"))
        page = browser.new_page()
        page.set_content(STYLE + "".join(tables))
        drawn = page.evaluate(MEASURE)
        browser.close()

    template = Template(
        '<tr id="${row}"><repeat as="places"><td under="c${column|int}" id="${cell}"></td></repeat></tr>'
    )
    from_above = 0
    for table, rows in zip(tables, drawn, strict=True):
        records = template.extract(table)
        assert [record["row"] for record in records] == list(rows), table
        for record in records:
            read = {place["column"]: place["cell"] for place in record["places"]}
            for column, cells in enumerate(rows[record["row"]]):
                # Cells can overlap. The row's own cell is written last, and is drawn on top.
                own = [cell for cell in cells if cell.startswith(record["row"])]
                assert read.get(column) in (own or cells or [None]), (table, record["row"], column)
                from_above += bool(cells and not own)
    assert from_above > TABLES
