"""Checks a theme's clues when the crawl starts."""

from __future__ import annotations

from scrapy_templates.clues import Clue, Increment, Info
from scrapy_templates.crawling.config.themes import CompiledTheme, Themes
from scrapy_templates.crawling.reading.items import Merged
from scrapy_templates.errors import TemplatesError, did_you_mean
from scrapy_templates.mistakes import expected, naming


def read_clues(value: object) -> tuple[Clue, ...]:
    """Check each of the ``CLUES`` by itself."""
    if value is None:
        return ()
    if not isinstance(value, list | tuple):
        raise expected("a list of clues, such as [Next()]", value)
    for clue in value:
        if not isinstance(clue, Clue):
            raise expected("a clue, such as Next()", clue)
        with naming(repr(clue)):
            clue.check()
    return tuple(value)


def check_clues(theme: CompiledTheme, themes: Themes) -> None:
    """Check that the fields and themes which the clues name exist."""
    for clue in theme.clues:
        with naming(repr(clue)):
            if isinstance(clue, Info):
                _check_field(clue.field, theme)
            if isinstance(clue, Increment) and theme.extractor is None:
                _check_can_end(clue, theme)
            # A stored clue can wait until the spider has its theme.
            if clue.theme is not None and (not clue.later or clue.theme in themes.by_name):
                _check_target(clue, themes.named(clue.theme))


def merged_into(theme: CompiledTheme, themes: Themes) -> Merged:
    """Return what the theme's merges add to its records."""
    # A theme that is left to match, or yet to be written, may bring fields that nobody can name now.
    every = themes.by_name.values()
    all_named = all(clue.theme in themes.by_name for each in every for clue in each.merge_clues)
    return Merged([clue.field for clue in theme.merge_clues], themes.merged_fields(theme), all_named)


def _check_field(field: str, theme: CompiledTheme) -> None:
    if theme.extractor is None:
        raise TemplatesError("the theme has no template or frame, so no record has this field")
    if field not in theme.fields and theme.extractor.traits.names_all_fields:
        hint = did_you_mean(field, list(theme.fields)) or f"; the records have: {', '.join(theme.fields)}"
        raise TemplatesError(f'unknown field "{field}"{hint}')


def _check_can_end(clue: Increment, theme: CompiledTheme) -> None:
    """Check that a theme with no records has some other way to tell its last page."""
    if clue.by == "records":
        raise TemplatesError("the theme has no template or frame, so no records to count; give by= a number")
    if not theme.leads_onward and clue.limit is None and clue.within is None:
        raise TemplatesError(
            "the theme has no template, frame or clue for its links, so nothing tells its last page; "
            "add one of those, limit= or within="
        )


def _check_target(clue: Clue, target: CompiledTheme) -> None:
    if isinstance(clue, Info) and clue.merge and target.extractor is None:
        raise TemplatesError(f'the theme "{target.name}" has no template or frame, so nothing to merge')
