"""JSON responses whose values are in markup, as the answer to a "load more" button often is."""

from collections.abc import Sequence
from dataclasses import replace

from scrapy_templates.data import is_json_page, markup_in_json
from scrapy_templates.learning.data.records import records_template
from scrapy_templates.learning.data.rules import data_rules
from scrapy_templates.learning.examples import Example
from scrapy_templates.learning.page.spots import find_spots
from scrapy_templates.learning.page.tree import Tree
from scrapy_templates.learning.scoring.samples import members


def markup_tree(tree: Tree) -> Tree:
    """The page as an HTML template reads it. For a JSON response, that is the markup in its strings."""
    return Tree(markup_in_json(tree.page), tree.page.url) if is_json_page(tree.page) else tree


def as_markup(shown: Sequence[Example]) -> list[Example] | None:
    """The examples on the markup inside their JSON responses, if that has more fields than the data gives."""
    if not all(is_json_page(example.tree.page) for example in shown):
        return None
    inner = [replace(example, tree=markup_tree(example.tree)) for example in shown]
    in_markup = {
        field
        for example in inner
        for record in example.records
        for field, value in record.items()
        if any(find_spots(example.tree, member) for member in members(value))
    }
    return inner if in_markup and len(in_markup) > _count_of_fields_in_data(shown) else None


def _count_of_fields_in_data(shown: Sequence[Example]) -> int:
    if shown[0].is_list:
        learned = records_template([(example.tree, example.records) for example in shown])
        return len(learned.fields) if learned else 0
    values = [(example.tree, *each) for example in shown for each in example.records[0].items()]
    return len({field for tree, field, value in values if data_rules(tree, field, value)})
