"""Lists whose rows are hard to tell, and clicks that do more or less than was asked."""

import pytest

from tests.picker.session.user import GOODS, listing, row

NAME = '<span class="name">'


def table(lines):
    return f"<html><h1>Stock</h1><table>{''.join(lines)}</table></html>"


def line(label, value):
    return f"<tr><td><b>{label}</b></td><td>{value}</td></tr>"


def labelled_lines(name, has_title):
    title = f'<tr><td colspan="2"><a href="/p/{name}">{name}</a></td></tr>' * has_title
    return title + line("Code", f"C-{name}") + line("Maker", f"{name} & Co") + line("Shelf", f"{name} shelf")


@pytest.mark.parametrize("has_title", [True, False])
@pytest.mark.parametrize("order", [("code", "shelf"), ("shelf", "code")])
def test_records_that_are_rounds_of_labelled_lines(user_at, has_title, order):
    user = user_at(table(labelled_lines(name, has_title) for name in GOODS))
    values = {"code": "C-{}", "shelf": "{} shelf"}
    for field in order:
        assert user.click("<td>" + values[field].format("Ink")) == field
        assert user.column(field) == [values[field].format(name) for name in GOODS]
    assert user.column(order[0]) == [values[order[0]].format(name) for name in GOODS]
    if has_title:
        user.click('<a href="/p/Pad"', "name")
        assert user.column("name") == GOODS


def test_a_first_column_that_repeats_is_still_data(user_at):
    kinds = ["Buy", "Sell", "Sell", "Buy", "Buy", "Sell", "Buy", "Sell"]
    user = user_at(table(map(line, kinds, GOODS)))
    user.click("<td>Pen", "name")
    assert user.column("name") == GOODS


def test_a_first_column_that_takes_turns_is_data_once_it_is_picked(user_at):
    user = user_at(table(map(line, ["Buy", "Sell"] * 4, GOODS)))
    user.click("<td>Pen", "name")
    user.click("<b>Buy", "kind")
    assert (user.column("name"), user.column("kind")) == (GOODS, ["Buy", "Sell"] * 4)


def test_an_image_among_the_links_of_rows_with_no_element(user_at, site):
    rows = "".join(
        f'<a href="/like?{name}"><img src="/{name}.png"></a> <a href="/p/{name}"><b>{name}</b></a>'
        f' <a href="/about?{name}">(about)</a><br>'
        for name in GOODS
    )
    user = user_at(f'<html><body><p>{rows}</p><p><a href="/"><img src="/logo.png"></a></p></body></html>')
    user.click("<img", "image")
    assert user.column("image")[:8] == [site.url(f"/{name}.png") for name in GOODS]


def search_results():
    rows = (
        f'<dt><a href="/p/{name}">{name}</a></dt><dd>All about the {name}. <i>{size} kB</i></dd>'
        for size, name in enumerate(GOODS, 1)
    )
    return f"<html><dl>{''.join(rows)}</dl></html>"


def test_a_rows_title_does_not_name_a_field(user_at):
    user = user_at(search_results())
    assert user.ask("offers", place=user.at("<dd"))["offers"][0]["name"] == "text"


def test_a_refusal_names_the_field_that_has_the_text(user_at):
    user = user_at(search_results())
    user.click("<a", "title")
    user.click("<dd", "summary")
    assert '"summary" takes the same text' in user.refused("pick", place=user.at("<i>"), field="size")
    user.do("delete", field="summary")
    user.click("<i>", "size")
    assert user.column("size") == [f"{size} kB" for size in range(1, 9)]


def with_adverts(*names):
    return listing(
        row(name).replace(f' data-sku="S-{name}"', "") if name in names else row(name) for name in GOODS
    )


def test_a_row_that_only_lacks_an_attribute_is_rejected(user_at):
    user = user_at(with_adverts("Pad"))
    user.click(NAME)
    assert "notice" not in user.do("reject", place=user.at(f"{NAME}Pad"))
    user.click('<b class="price">')
    assert user.column("name") == [name for name in GOODS if name != "Pad"]


def test_other_rows_that_go_with_a_rejected_one_are_told_of(user_at):
    user = user_at(with_adverts("Pad", "Jar"))
    user.click(NAME)
    assert "also left out 1 other record " in user.do("reject", place=user.at(f"{NAME}Pad"))["notice"]
    assert user.column("name") == [name for name in GOODS if name not in ("Pad", "Jar")]


def test_a_list_that_becomes_one_record_is_told_of(user_at):
    facts = (f"<li><span>{name}</span><b>{name} fact</b></li>" for name in GOODS)
    user = user_at(listing(facts))
    user.click("<b>Pen", "pen")
    answer = user.do("pick", place=user.at("<b>Ink"), field="ink")
    assert not user.state["isList"]
    assert "one record, not a list of 8" in answer["notice"]


def card(name, cover=True):
    link = f'<a class="cover" href="/p/{name}"></a>' * cover
    return f'<li class="item">{link}<div><h3>{name}</h3><p>In stock</p></div></li>'


def test_the_empty_link_of_a_card_is_offered_at_its_text(user_at, site):
    user = user_at(listing(map(card, GOODS)))
    link = user.ask("offers", place=user.at("<h3>Ink"))["offers"][1]
    user.do("pick", place=link["place"])
    assert user.column("url") == [site.url(f"/p/{name}") for name in GOODS]


def test_another_cards_link_is_not_offered(user_at):
    user = user_at(listing([card("Pen"), card("Ink", cover=False)]))
    assert [each["kind"] for each in user.ask("offers", place=user.at("<h3>Ink"))["offers"]] == ["text"]


def grid_row(name, number):
    def cell(content):
        return f'<div class="row"><div class="col col-md-12">{content}</div></div>'

    left = cell(f'<a href="/p/{number}">No. {number}</a>') + cell("")
    right = cell(name) + cell("") * 2 + cell(f'<i><span class="small">May {number}, 2024</span></i>')
    columns = f'<div class="col-sm-3">{left}</div><div class="col-sm-9 ml-3">{right}</div>'
    return f'<div class="mt-0 pt-0 pb-3 row">{columns}</div>'


def test_rows_whose_parts_have_the_class_of_a_row(user_at):
    rows = "".join(grid_row(name, number) for number, name in enumerate(GOODS, 1))
    holders = '<main><div class="container"><div class="overview"><div class="col-sm-12 table-responsive">'
    user = user_at(f"<html>{holders}{rows}</div></div></div></main></html>")
    user.click('<div class="col col-md-12">Pen', "name")
    user.click("<a", "number")
    user.click("<span", "date")
    assert user.column("name") == GOODS


def test_a_field_that_brings_more_records_is_told_of(user_at):
    user = user_at(listing([row("Pen"), row("Ink"), row("Pad", ""), row("Nib")]))
    user.click('<b class="price">')
    before = len(user.state["rows"])
    answer = user.do("pick", place=user.at(NAME))
    assert f"gives 4 records, not {before}" in answer["notice"]
