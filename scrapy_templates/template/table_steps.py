"""Compiles the rows and cells that ``columns.py`` has marked to the steps that read a table by heading."""

from collections.abc import Callable
from dataclasses import replace

from .columns import ColumnCell, HeadedRow
from .program import Column, DataRow, Seek, Step, StepIndex
from .specs import Specs


def data_row_step(row: HeadedRow, content: StepIndex, needed_by_record: bool, specs: Specs) -> DataRow:
    """Return the step that comes before a row's ``content``."""
    headings = tuple(cell.heading(specs) for cell in row.columns(repeated=False))
    repeated = tuple(cell.heading(specs) for cell in row.columns(repeated=True))
    return DataRow(row.offset, headings, repeated, needed_by_record, content)


def column_step(
    cell: ColumnCell, plain: Seek, following: StepIndex, specs: Specs, add: Callable[[Step], StepIndex]
) -> Column:
    """Return a cell's step. ``plain`` is its ``without_under()`` compiled, and ``add`` stores a step."""
    td, th = (add(replace(plain, tag=plain.tag._replace(name=name))) for name in ("td", "th"))
    return Column(cell.heading(specs), td, th, following)
