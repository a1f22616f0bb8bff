"""Works out the evidence that follows from a change which needs no learning: a name, a filter or an edit."""

from contextlib import suppress
from dataclasses import replace

from scrapy_templates.errors import LearnError, TemplateSyntaxError
from scrapy_templates.filters import FilterError, UserFilters, compile_chain
from scrapy_templates.learning.interactive.evidence import Evidence, Field
from scrapy_templates.learning.interactive.rewriting import Rewriter
from scrapy_templates.learning.interactive.trial import Trial
from scrapy_templates.template import Template
from scrapy_templates.template.syntax.lexer import FIELD_NAME


def check_new_name(name: str, evidence: Evidence) -> None:
    if not (isinstance(name, str) and FIELD_NAME.fullmatch(name)):
        raise LearnError(f'{name!r} cannot name a field; use letters, digits and "_"')
    if evidence.field(name):
        raise LearnError(f'there is a field "{name}" already')


def written_filters(text: str, user_filters: UserFilters | None) -> str:
    """Filters as a capture has them, from "price" or "|price". Raises LearnError for a mistake."""
    text = text.strip()
    try:
        return compile_chain("field", f"|{text.removeprefix('|')}", user_filters).source if text else ""
    except FilterError as error:
        raise LearnError(str(error)) from None


def renamed(evidence: Evidence, old: str, new: str, filters: UserFilters | None) -> Evidence:
    evidence = _renamed_in_learned(evidence, old, new)
    return replace(evidence, source=Rewriter(evidence.source, filters).renamed(old, new))


def _renamed_in_learned(evidence: Evidence, old: str, new: str) -> Evidence:
    learned = evidence.learned and Rewriter(evidence.learned, None).renamed(old, new)
    return replace(evidence.renamed(old, new), learned=learned)


def retyped(evidence: Evidence, field: Field, new: str, filters: UserFilters | None) -> Evidence:
    source = Rewriter(evidence.source, filters).refiltered(field.name, field.filters, new)
    if source == evidence.source and new != field.filters:
        raise LearnError(f'"{field.name}" is not a capture; change its filters in the template')
    return replace(evidence.with_field(replace(field, filters=new)), source=source)


def cut_out(evidence: Evidence, name: str, filters: UserFilters | None) -> Evidence:
    """Without a field, and with the rest of the template as it is written."""
    source = Rewriter(evidence.source, filters).without(name)
    try:
        Template(source, filters)
    except TemplateSyntaxError as error:
        raise LearnError(
            f'"{name}" cannot be taken out of the template, since then: {error.reason}'
        ) from None
    return replace(_forgotten(evidence, name), source=source)


def _forgotten(evidence: Evidence, name: str) -> Evidence:
    learned = ""
    # A template that has lost its last field is no longer one.
    with suppress(TemplateSyntaxError):
        learned = str(Template(Rewriter(evidence.learned, None).without(name)))
    return replace(evidence.without_field(name), learned=learned)


def edited(evidence: Evidence, trial: Trial) -> Evidence:
    """With the template that the user has typed, and its fields. One new name for an old one is a rename."""
    assert trial.template
    names = trial.fields
    gone = [field.name for field in evidence.fields if field.name not in names]
    new = [name for name in names if not evidence.field(name)]
    if len(gone) == len(new) == 1:
        evidence = _renamed_in_learned(evidence, gone.pop(), new[0])
    for name in gone:
        evidence = _forgotten(evidence, name)
    typed = Rewriter(trial.source, trial.filters)
    learned = Rewriter(evidence.learned, None) if evidence.learned else None
    for name in names:
        filters = typed.filters_of(name).removeprefix(learned.filters_of(name) if learned else "")
        is_cut = compile_chain(name, filters, trial.filters).gives_list
        evidence = evidence.with_field(
            Field(name, filters, name in trial.template.traits.list_fields and not is_cut)
        )
    is_list = any(len(reading.rows) > 1 for reading in trial.readings()) or (
        evidence.is_list and any(row.hit.span for reading in trial.readings() for row in reading.rows)
    )
    return replace(evidence, source=trial.source, is_edited=True, is_list=is_list)
