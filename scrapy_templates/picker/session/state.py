"""All that the front end shows of a workspace, as JSON."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from scrapy_templates.errors import TemplateSyntaxError
from scrapy_templates.learning.interactive.confidence import Question
from scrapy_templates.learning.interactive.evidence import Field
from scrapy_templates.picker.session.downloads import download_note
from scrapy_templates.picker.session.messages import Json
from scrapy_templates.picker.session.pages import Hint, OpenPage
from scrapy_templates.picker.session.paging import paging_json
from scrapy_templates.picker.session.records import ShownRecords, is_empty
from scrapy_templates.picker.session.themes import OpenTheme
from scrapy_templates.picker.session.workspace import Workspace
from scrapy_templates.template import Template

# The filters of the type menu. Any other can be typed.
_USUAL_FILTERS = ("", "price", "int", "float", "date", "datetime", "url", "lines", "html")


def state_of(work: Workspace, is_rendered: bool) -> Json:
    theme, page = work.theme, work.shown_page
    questions = {each: each.questions() for each in work.themes}
    least_sure = _least_sure(theme, questions[theme])
    own = [each for each in questions[theme] if page and each.page == page.number]
    shown = ShownRecords(theme, page) if page else None
    records = theme.records(page) if page else []
    fields = [_field(theme, field, records, own) for field in theme.learner.fields]
    return {
        "canUndo": work.can_undo,
        "canRedo": work.can_redo,
        "themes": [
            {"name": each.name, "label": _label(work, each), "fields": len(each.field_names)}
            for each in work.themes
        ],
        "theme": theme.name,
        "pages": [entry for each in work.themes for entry in _pages(each, questions[each])],
        "page": page and _page(page, None if records else page.hint(is_rendered)),
        "isList": theme.learner.is_list,
        "isListChosen": theme.learner.evidence.is_list_chosen,
        "fields": fields,
        "filters": [*_USUAL_FILTERS, *(work.filters or ())],
        "template": _template(work),
        "rows": shown.rows() if shown else [],
        "marks": shown.marks() if shown else [],
        "misses": shown.misses() if shown else [],
        "problems": shown.problems(own) if shown else [],
        "leastSure": least_sure and {"page": theme.pages[least_sure.page].id, "text": _words(least_sure)},
        "downloadNote": download_note(work),
        "links": {
            "next": paging_json(theme, page) if page and not work.parent_of(theme) else None,
            "details": [detail._asdict() for detail in theme.links.details],
            "linkFields": [field["name"] for field in fields if field["isLink"]],
        },
    }


def _label(work: Workspace, theme: OpenTheme) -> str:
    if theme is work.start:
        return "List" if theme.learner.is_list else "Page"
    return theme.name.replace("_", " ").capitalize()


def _least_sure(theme: OpenTheme, questions: Sequence[Question]) -> Question | None:
    """The weightiest question, if there are several pages to choose from."""
    return questions[0] if questions and len(theme.pages) > 1 else None


def _words(question: Question) -> str:
    return f"{question.field}: {question.reason}" if question.field else question.reason


def _pages(theme: OpenTheme, questions: Sequence[Question]) -> list[Json]:
    doubts, least_sure = Counter(each.page for each in questions), _least_sure(theme, questions)
    return [
        {
            "id": page.id,
            "theme": theme.name,
            "url": page.url,
            "title": page.title,
            "records": len(theme.rows(page)),
            "doubts": doubts[page.number],
            "leastSure": least_sure is not None and least_sure.page == page.number,
        }
        for page in theme.pages
    ]


def _page(page: OpenPage, hint: Hint | None) -> Json:
    return {
        "id": page.id,
        "url": page.url,
        "title": page.title,
        "isJson": page.is_json,
        "hasData": bool(page.sources),
        "hint": hint and hint._asdict(),
    }


def _field(theme: OpenTheme, field: Field, records: Sequence[Json], questions: Sequence[Question]) -> Json:
    values = [record[field.name] for record in records if not is_empty(record.get(field.name))]
    return {
        "name": field.name,
        "filter": field.filters.removeprefix("|"),
        "many": field.many,
        "color": theme.colour_of(field.name),
        "filled": len(values),
        "total": len(records),
        "isLink": 2 * sum(map(_is_link, values)) > len(values),
        "problems": sum(question.field == field.name for question in questions),
    }


def _is_link(value: Any) -> bool:
    """Whether a value looks like the address of a page, which that of an image is not."""
    text = value[0] if isinstance(value, list) else value
    if not isinstance(text, str) or not text.startswith(("http://", "https://", "/")):
        return False
    path = text.partition("?")[0].lower()
    return not path.endswith((".jpg", ".jpeg", ".png", ".gif", ".svg", ".webp", ".avif"))


def _template(work: Workspace) -> Json:
    theme, mistake = work.theme, None
    if theme.draft is not None:
        try:
            Template(theme.draft, work.filters)
        except TemplateSyntaxError as error:
            mistake = {
                "message": error.reason,
                "line": error.line,
                "column": error.column,
                "offset": error.offset,
            }
    text = theme.source if theme.draft is None else theme.draft
    return {"text": text, "isEdited": theme.learner.evidence.is_edited, "error": mistake}
