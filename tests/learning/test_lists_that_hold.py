"""Lists whose rows are hard to tell, and lists on a page that has changed since."""

import pytest

from scrapy_templates import Template, learn
from scrapy_templates.learning.candidates.labels import could_label
from scrapy_templates.learning.lists import Mark, learn_list_from_marks
from scrapy_templates.learning.page.spots import find_spots
from scrapy_templates.learning.page.tree import Tree
from tests.learning.test_lists import NAMES, PRICED

pytestmark = pytest.mark.filterwarnings("ignore:one example is weak")


def from_marks(page, record):
    tree = Tree(page)
    marks = [Mark(field, find_spots(tree, value)[0], value) for field, value in record.items()]
    return Template(learn_list_from_marks(marks).source)


@pytest.mark.parametrize("classes", [("post", "post"), ("post first", "post reply"), ("question", "answer")])
def test_a_first_post_that_stands_apart_brings_its_replies(classes):
    def post(kind, name):
        head = f'<div class="meta"><a class="author" href="/u/{name}">{name}</a></div>'
        return f'<div class="{kind}">{head}<div class="body">Words by {name}</div></div>'

    names = ["Ann", "Bob", "Cyd", "Dee"]
    replies = "".join(post(classes[1], name) for name in names[1:])
    page = f"<body><section>{post(classes[0], 'Ann')}</section><div><div>{replies}</div></div></body>"
    records = [{"author": name, "text": f"Words by {name}"} for name in names]
    assert learn([(page, records[:1])]).extract(page) == records


def test_a_bullet_with_the_tag_of_a_value_starts_no_record():
    row = '<font color="green">*</font> <a href="/n">{name}</a>, <font size="-1">{price}</font><br>'
    page = f"<body><p>{''.join(row.format(**each) for each in PRICED)}</p></body>"
    assert from_marks(page, PRICED[0]).extract(page) == PRICED


def test_a_divider_keeps_the_top_of_the_page_out_of_a_list_with_no_element():
    rows = "".join("<b><a href='/n'>{name}</a></b> {price}<br>".format(**each) for each in PRICED)
    page = f"<body><center><b><a href='/'>Home</a></b> and away<br></center><hr>{rows}</body>"
    assert from_marks(page, PRICED[0]).extract(page) == PRICED


def test_a_new_menu_is_no_part_of_a_numbered_list():
    rows = "".join(f'<li><a href="/n">{name}</a></li>' for name in NAMES)
    page, records = f"<body><ol>{rows}</ol></body>", [{"name": name} for name in NAMES]
    changed = page.replace("<ol>", '<ul><li><a href="/sale">Sale</a></li></ul><ol>')
    assert learn([(page, records[:2])]).extract(changed) == records


def test_a_new_wrapper_is_not_read_in_place_of_a_value():
    def page(opening, closing):
        row = '<div class="card"><h3>{name}</h3><div class="ml-3">%s<div class="row">{price}</div>'
        row = (row + '<div class="row">In stock</div>%s</div></div>') % (opening, closing)
        return "".join(row.format(**each) for each in PRICED)

    assert learn([(page("", ""), PRICED[:2])]).extract(page("<div>", "</div>")) == PRICED


@pytest.mark.parametrize("date", ["<time>{} Monat her</time>", "<span>{} month ago</span>"])
def test_a_date_that_the_rows_share_is_no_label(date):
    def page(months):
        row = "<li><h3>{name}</h3><i>new</i><p>" + date.format(months) + "<span>{price}</span></p></li>"
        return "<ul>" + "".join(row.format(**each) for each in PRICED) + "</ul>"

    assert learn([(page(1), PRICED[:2])]).extract(page(2)) == PRICED


@pytest.mark.parametrize("text", ["3 days ago", "an hour ago", "5h ago", "vor 2 Tagen", "Yesterday", "3日前"])
def test_a_relative_date_is_no_label(text):
    assert not could_label(text)


@pytest.mark.parametrize("text", ["Today:", "Today's price", "Chicago", "Price"])
def test_words_that_only_look_like_a_date_may_be_a_label(text):
    assert could_label(text)
