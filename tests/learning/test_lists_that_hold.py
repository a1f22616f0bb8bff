"""Lists whose rows are hard to tell, and lists on a page that has changed since."""

import pytest

from scrapy_templates import Template, infer, learn
from scrapy_templates.learning.candidates.labels import could_label
from scrapy_templates.learning.lists import Mark, learn_list_from_marks
from scrapy_templates.learning.page.names import kind_of_class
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
        row = '<div class="card"><h3>{name}</h3><div class="info">%s<div class="row">{price}</div>'
        row = (row + '<div class="row"><i>In stock</i></div>%s</div></div>') % (opening, closing)
        return "".join(row.format(**each) for each in PRICED)

    assert learn([(page("", ""), PRICED[:2])]).extract(page("<div>", "</div>")) == PRICED


@pytest.mark.parametrize("date", ["<time>{} Monat her</time>", "<span>{} month ago</span>"])
def test_a_date_that_the_examples_share_is_no_label(date):
    def page(months, name):
        return f"<div><p><i>By</i></p><p><b>Hi</b><b>{name}s</b>{date.format(months)}<b>{name}</b></p></div>"

    template = learn([(page(1, name), {"name": name}) for name in NAMES[:2]])
    assert template.extract(page(2, "Fir box")) == [{"name": "Fir box"}]


def test_a_later_row_may_be_the_example():
    page = "".join('<li class="good"><h3>{name}</h3><b>{price}</b></li>'.format(**each) for each in PRICED)
    with pytest.warns(UserWarning, match="records before or between .* such as .*Oak desk") as caught:
        assert learn([(page, [PRICED[2], PRICED[4]])]).extract(page) == PRICED
    assert len(caught) == 1


def test_an_inferred_list_does_not_require_a_button():
    def page(sold_out):
        row = '<div class="good"><p class="name">{name}</p><p class="maker">{name} Ltd</p>'
        button = '<a class="buy" href="/buy/{price}">{price}</a>'
        rows = [(row + button * (each is not sold_out) + "</div>").format(**each) for each in PRICED]
        return f"<main>{''.join(rows)}</main>"

    assert [each["name"] for each in infer([page(None)], records=True).extract(page(PRICED[3]))] == NAMES


def test_inferred_fields_are_named_after_what_they_are():
    row = (
        '<div class="good"><h3>{0}</h3><div itemprop="image" itemscope>'
        '<meta itemprop="url" content="/{1}.jpg"></div>'
        '<a href="/a/{1}">{0} Ltd</a><a rel="nofollow" href="/b/{1}">{1} left</a></div>'
    )
    fields = infer(["".join(row.format(name, n) for n, name in enumerate(NAMES))], records=True).fields
    assert "image_url" in fields
    assert not any("nofollow" in field for field in fields)


def test_a_class_for_the_pointer_is_a_state():
    assert kind_of_class("level-hover") == "state"


@pytest.mark.parametrize("text", ["3 days ago", "an hour ago", "5h ago", "vor 2 Tagen", "Yesterday", "3日前"])
def test_a_relative_date_is_no_label(text):
    assert not could_label(text)


@pytest.mark.parametrize("text", ["Today:", "Today's price", "Chicago", "Price"])
def test_words_that_only_look_like_a_date_may_be_a_label(text):
    assert could_label(text)
