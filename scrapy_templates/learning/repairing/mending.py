"""The steps of a repair, and its account of each field."""

import logging
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from scrapy_templates.errors import LearnError
from scrapy_templates.extractor import Record
from scrapy_templates.learning.examples import read_trees
from scrapy_templates.learning.page.tree import Tree
from scrapy_templates.learning.repairing.field_filters import FieldFilters
from scrapy_templates.learning.repairing.relearning import relearn
from scrapy_templates.learning.repairing.survivors import NewPage, comparable
from scrapy_templates.learning.scoring.samples import members
from scrapy_templates.markup import PageLike
from scrapy_templates.template import Template

logger = logging.getLogger("scrapy_templates")

# The records of each page.
Pages = list[list[Record]]
# So many of a field's values on each page decide whether it is sought as written or as converted.
_SAMPLE = 10
_GONE = "no value from the old pages is in a regular place on the new ones"


class Agreement(NamedTuple):
    """How many of a field's old values the new template gives, and how many there were."""

    agreeing: int
    compared: int


class Mended(NamedTuple):
    """The new template, the agreement of each of its fields, and for each field that it lacks, the cause."""

    template: Template
    agreement: dict[str, Agreement]
    lost: dict[str, str]


def repair(
    template: Template | str,
    old_pages: Iterable[PageLike],
    new_pages: Iterable[PageLike],
    *,
    pages: Iterable[PageLike] = (),
    partial: bool = False,
) -> Template:
    """Learn a template with the same fields and filters for a site that has changed.

    Args:
        template: The template that no longer works.
        old_pages: Pages on which it worked.
        new_pages: The same pages as they are now, in the same order.
        pages: Further new pages of the kind, which help to tell what varies.
        partial: Leave out a field that cannot be placed and name it in a warning, not in a ``LearnError``.
    """
    mended = mend(template, old_pages, new_pages, pages=pages)
    if mended.lost and not partial:
        raise LearnError(_cannot_place(mended.lost))
    if mended.lost:
        warnings.warn(_cannot_place(mended.lost), stacklevel=2)
    for field, (agreeing, compared) in mended.agreement.items():
        logger.info('Repaired "%s": %d of %d values agree', field, agreeing, compared)
    return mended.template


def mend(
    template: Template | str,
    old_pages: Iterable[PageLike],
    new_pages: Iterable[PageLike],
    *,
    pages: Iterable[PageLike] = (),
) -> Mended:
    """Mend the fields that can be mended. Raise ``LearnError`` if none can."""
    template = template if isinstance(template, Template) else Template(template)
    # A page by itself is left as it is, for ``read_trees`` to refuse.
    contents = list(new_pages) if isinstance(new_pages, Iterator) else new_pages
    olds, news = read_trees(old_pages), read_trees(contents)
    if len(olds) != len(news):
        raise LearnError(f"expected the same pages old and new, got {len(olds)} and {len(news)}")
    before = _records(template, olds)
    if not any(before):
        raise LearnError("the template gives no record on the old pages; give pages on which it worked")
    new = [NewPage(index, *each) for index, each in enumerate(zip(contents, news, strict=True))]
    mended, causes = _relearned(template, olds, new, list(pages))
    after, unmended = _records(mended, news), _records(template, news)
    if _still_works(before, unmended, after):
        mended, after = template, unmended
    fields = mended.fields if mended else ()
    lost = {field: causes.get(field, _GONE) for field in template.fields if field not in fields}
    if mended is None:
        raise LearnError(_cannot_place(lost))
    compared, agreeing = _agreeing(before, before), _agreeing(before, after)
    kept = [field for field in template.fields if field in fields]
    return Mended(mended, {field: Agreement(agreeing[field], compared[field]) for field in kept}, lost)


def _relearned(
    template: Template, olds: Sequence[Tree], new_pages: Sequence[NewPage], sisters: Sequence[PageLike]
) -> tuple[Template | None, dict[str, str]]:
    """Return the new template, if any field can be placed, and why some fields were not even tried."""
    filters = FieldFilters(template)
    plain = filters.plain_template()
    written, converted = _records(plain, olds), _records(template, olds)
    every_record = [record for records in written for record in records]
    causes = {field: cause for field in template.fields if (cause := _obstacle(field, every_record, filters))}
    fields = [field for field in template.fields if field not in causes]
    if not fields:
        return None, causes

    respelled = set()
    for field in filter(filters.only_converts, fields):
        # "£1,200.00" may have become "1200 GBP".
        if _count_found(field, converted, new_pages) > 2 * _count_found(field, written, new_pages):
            respelled.add(field)

    sought: Pages = []
    for own_written, own_converted in zip(written, converted, strict=True):
        sought.append([])
        for as_written, as_converted in zip(own_written, own_converted, strict=True):
            record = as_written | {field: as_converted[field] for field in respelled}
            sought[-1].append({field: record[field] for field in fields})

    learned = relearn(sought, new_pages, sisters, plain)
    return learned and filters.put_on(learned, respelled, filters.lasting_givens(every_record)), causes


def _obstacle(field: str, records: Sequence[Record], filters: FieldFilters) -> str | None:
    """Say why a field cannot be learned from its old values, if it cannot."""
    values = [member for record in records for member in members(record[field])]
    if any(isinstance(value, dict | list) for value in values):
        return "it holds records or lists, which have to be mended by hand"
    if not filters.is_captured(field):
        return "its value is given by a part of the old markup, which has to be mended by hand"
    if not values:
        return "it has no value on the old pages; give one that has it"
    return None


def _count_found(field: str, old: Pages, new_pages: Sequence[NewPage]) -> int:
    count = 0
    for records, page in zip(old, new_pages, strict=True):
        count += sum(bool(members(record[field])) and page.has(record[field]) for record in records[:_SAMPLE])
    return count


def _records(template: Template | None, trees: Sequence[Tree]) -> Pages:
    return [template.extract(tree.page) if template else [] for tree in trees]


def _values(pages: Pages) -> Counter[tuple[int, str, str]]:
    """Count each value that is not empty, with its page's index and its field."""
    values: Counter[tuple[int, str, str]] = Counter()
    for index, records in enumerate(pages):
        for record in records:
            values.update(
                (index, field, comparable(value)) for field, value in record.items() if members(value)
            )
    return values


def _agreeing(before: Pages, after: Pages) -> Counter[str]:
    """Count each field's old values that the same page still gives."""
    return Counter(field for _, field, _ in (_values(before) & _values(after)).elements())


def _still_works(before: Pages, unmended: Pages, mended: Pages) -> bool:
    """Whether the old template gives all its fields on the new pages, and the new one does no better."""
    filled = _agreeing(unmended, unmended)
    if _agreeing(before, before).keys() - filled.keys() or _agreeing(mended, mended) - filled:
        return False
    return any(mended) and not _agreeing(before, mended) - _agreeing(before, unmended)


def _cannot_place(lost: dict[str, str]) -> str:
    sentences = []
    for cause in dict.fromkeys(lost.values()):
        names = ", ".join(f'"{field}"' for field in lost if lost[field] == cause)
        sentences.append(f"cannot place {names}: {cause}")
    return "; ".join(sentences)
