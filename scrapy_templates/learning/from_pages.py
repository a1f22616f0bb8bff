"""infer(): a template from pages alone."""

from collections.abc import Iterable, Sequence

from scrapy_templates.data import is_json_page
from scrapy_templates.errors import LearnError
from scrapy_templates.learning.alignment import tuning
from scrapy_templates.learning.alignment.main_list import main_list
from scrapy_templates.learning.alignment.whole_page import page_pieces
from scrapy_templates.learning.data import infer_data
from scrapy_templates.learning.examples import Progress, read_trees
from scrapy_templates.learning.page.tree import Tree
from scrapy_templates.learning.shortfalls import warn_of_left_out
from scrapy_templates.markup import PageLike
from scrapy_templates.template import Template
from scrapy_templates.template.syntax.nodes import Node, Nodes, is_anywhere
from scrapy_templates.template.syntax.printer import to_source


def infer(pages: Iterable[PageLike], records: bool = False, *, progress: Progress | None = None) -> Template:
    """Write a template from pages of one kind, with no examples.

    The template gives one record for each page, or with ``records`` one for each row of the pages' main list.
    A JSON response that is a list gives its members either way. Raises ``LearnError`` if there is no field.
    """
    given = read_trees(pages)
    trees = list({tree.page.text: tree for tree in given}.values())[: tuning.MOST_PAGES]
    if any(is_json_page(tree.page) for tree in trees):
        nodes = _for_responses(trees, records)
    elif records:
        nodes = _for_rows(trees)
    elif len(trees) > 1:
        nodes = _for_pages(trees, progress)
    else:
        cause = "the pages are identical" if len(given) > 1 else "there is only one page"
        raise LearnError(f"{cause}, so nothing varies; give different pages, or use records=True for a list")
    if all(map(is_anywhere, nodes)):
        return Template("".join(f"{_laid_out(node)}\n" for node in nodes))
    return Template(f"{to_source(nodes, readable=True)}\n")


def _laid_out(node: Node) -> str:
    """An ``<anywhere>`` on one line if it fits, and otherwise with a line for each piece."""
    line = to_source([node])
    return line if len(line) <= tuning.LINE_LENGTH else to_source([node], readable=True)


def _for_responses(trees: Sequence[Tree], records: bool) -> Nodes:
    """JSON has names and shows its own structure, so one response is enough."""
    if not all(is_json_page(tree.page) for tree in trees):
        raise LearnError("some of the pages are JSON and some are not; infer a template for each kind")
    data = infer_data(trees)
    if data is None:
        raise LearnError("the responses have no values that could be fields")
    if records and not data.is_list:
        raise LearnError("found no repeated record: the response is about one thing")
    return data.nodes


def _for_pages(trees: Sequence[Tree], progress: Progress | None) -> Nodes:
    """The pages' own data first, since it outlasts a redesign, and then what only their markup has."""
    data = infer_data(trees)
    nodes = (*(data.nodes if data else ()), *page_pieces(trees, data.values if data else {}, progress))
    if not nodes:
        raise LearnError("the pages differ in no text, link or image that could be a field")
    return nodes


def _for_rows(trees: Sequence[Tree]) -> Nodes:
    if (found := main_list(trees)) is None:
        raise LearnError(
            "found no repeated record: no element of the page has several alike whose text differs"
        )
    warn_of_left_out(found.left_out)
    return found.nodes
