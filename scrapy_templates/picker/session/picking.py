"""The actions that make and correct fields, by clicks and by typing."""

from dataclasses import replace

from scrapy_templates.errors import TemplatesError, TemplateSyntaxError, counted
from scrapy_templates.learning.interactive import Evidence, Place
from scrapy_templates.learning.interactive.evidence import Field
from scrapy_templates.learning.interactive.places import Target
from scrapy_templates.learning.interactive.readings import Row
from scrapy_templates.picker.session.messages import Arguments, Json, place_json, shortened
from scrapy_templates.picker.session.offers import like_the_field, link_at, offers_at
from scrapy_templates.picker.session.workspace import Workspace


def offers(work: Workspace, arguments: Arguments) -> Json:
    """What a click could mean: new fields, and the fields and the row that are there already."""
    target, theme = _target(work, arguments), work.theme
    offered = []
    for offer in offers_at(target):
        if offer.value:
            field = _proposal(work, offer.place)
            offered.append(
                {
                    "kind": offer.kind,
                    "label": offer.label,
                    "value": shortened(offer.value),
                    "place": place_json(offer.place),
                    "name": field.name,
                    "filter": field.filters.removeprefix("|"),
                    "many": field.many,
                }
            )
    row = theme.reading(work.page).row_at(target)
    link = link_at(target.spot.node) if target.spot else None
    result = {
        "offers": offered,
        "fields": _fields_at(work, target),
        "row": next((index for index, each in enumerate(theme.rows(work.page)) if each is row), None),
        "link": link and {"start": link.start, "attribute": "href"},
    }
    return {"result": result}


def _fields_at(work: Workspace, target: Target) -> list[Json]:
    """The fields that take just one value from a place, or from its link or image."""
    reading, learner = work.theme.reading(work.page), work.theme.learner
    beside = [learner.target(offer.place) for offer in offers_at(target) if offer.place.attribute]
    found = []
    for name in work.theme.field_names:
        captures = {
            capture for capture in reading.captures(name) for each in (target, *beside) if each.holds(capture)
        }
        if len(captures) == 1:
            found.append({"field": name, "place": place_json(reading.place_of(captures.pop()))})
    return found


def pick(work: Workspace, arguments: Arguments) -> Json:
    target, learner = _target(work, arguments), work.theme.learner
    name, filters = arguments.optional("field", str), arguments.optional("filter", str)
    count = _count_records(work)
    if name is not None and (name := name.strip()) in work.theme.field_names:
        learner.pick(like_the_field(target, name, learner), name)
        return {"result": {"field": name}, **_warn_of_lost_records(work, count)}
    offered = offers_at(target)
    place = offered[0].place if offered and not target.text else target.place
    proposal = _proposal(work, place)
    filters = proposal.filters if filters is None else filters
    many = bool(arguments.optional("many", bool))
    name = learner.pick(place, name or proposal.name, filters=filters, many=many)
    warning = _warn_of_lost_records(work, count) or _warn_of_more_records(work, count)
    return {"result": {"field": name}, **(warning or _warn_of_namesake(work, name))}


def _count_records(work: Workspace) -> int:
    return len(work.theme.rows(work.page))


def _warn_of_lost_records(work: Workspace, expected: int) -> Json:
    """A click has the whole template learned again, so it can change more than the user has asked for."""
    count = _count_records(work)
    if count >= expected:
        return {}
    if not work.theme.learner.is_list and expected > 1:
        return {"notice": f"The page is now one record, not a list of {expected}. Undo brings the list back."}
    lost = counted(expected - count, "other record")
    return {"notice": f"That click also left out {lost} of this page. Undo takes it back."}


def _warn_of_more_records(work: Workspace, before: int) -> Json:
    """For a new field, which should only add a column."""
    count = _count_records(work)
    if not 0 < before < count:
        return {}
    return {"notice": f"With that field the page gives {count} records, not {before}. Undo takes it back."}


def _proposal(work: Workspace, place: Place) -> Field:
    """A detail's value replaces the list's value of the same name, so no such name is proposed."""
    field = work.theme.learner.propose(place)
    if "srcset" in (place.attribute or ""):
        field = replace(field, filters="|srcset|url")
    prefix = work.theme.name if work.parent_of(work.theme) else "list"
    while field.name in (*_merged_names(work), *work.theme.field_names):
        field = replace(field, name=f"{prefix if prefix.isidentifier() else 'detail'}_{field.name}")
    return field


def _merged_names(work: Workspace) -> list[str]:
    """The fields that other themes give to the same items."""
    parent = work.parent_of(work.theme)
    details = [detail.theme for detail in (parent or work.theme).links.details]
    others = [theme for theme in work.themes if theme is parent or theme.name in details]
    return [name for theme in others if theme is not work.theme for name in theme.field_names]


def _warn_of_namesake(work: Workspace, name: str) -> Json:
    if name not in _merged_names(work):
        return {}
    return {"notice": f'The list and its detail pages both have "{name}". An item gets the detail\'s value.'}


def reject(work: Workspace, arguments: Arguments) -> Json:
    target, field = _target(work, arguments), arguments.optional("field", str)
    learner = work.theme.learner
    captures = work.theme.reading(work.page).captures(field)
    is_elsewhere = field is not None and not any(map(target.holds, captures))
    count = _count_records(work)
    learner.reject(like_the_field(target, field, learner) if field and is_elsewhere else target.place, field)
    return _warn_of_lost_records(work, count if field else count - 1)


def has_none(work: Workspace, arguments: Arguments) -> Json:
    where: Place | None = None
    if arguments.has("place"):
        where = arguments.place(work.page.number)
    elif arguments.has("row") and work.theme.learner.is_list:
        where = work.theme.reading(work.page).place_of_row(row_named(work, arguments))
        if where is None:
            raise TemplatesError("that row has no element of its own; click in it on the page")
    count = _count_records(work)
    work.theme.learner.has_none(arguments.required("field", str), where or work.page.number)
    return _warn_of_lost_records(work, count) if where else {}


def row_named(work: Workspace, arguments: Arguments) -> Row:
    """The row of the shown page whose index is the argument ``row``."""
    rows, index = work.theme.rows(work.page), arguments.index("row")
    if index >= len(rows):
        raise TemplatesError(f"this page has no row {index + 1}")
    return rows[index]


def rename(work: Workspace, arguments: Arguments) -> Json:
    name = arguments.required("name", str).strip()
    work.theme.learner.rename(arguments.required("field", str), name)
    return _warn_of_namesake(work, name)


def retype(work: Workspace, arguments: Arguments) -> None:
    work.theme.learner.retype(arguments.required("field", str), arguments.required("filter", str))


def set_many(work: Workspace, arguments: Arguments) -> None:
    work.theme.learner.set_many(arguments.required("field", str), arguments.required("many", bool))


def delete(work: Workspace, arguments: Arguments) -> Json:
    field, theme = arguments.required("field", str), work.theme
    theme.learner.delete(field)
    if all(detail.field != field for detail in theme.links.details):
        return {}
    work.unlink(theme, field)
    return {"notice": f'The detail pages of "{field}" went with it. Undo brings both back.'}


def set_list(work: Workspace, arguments: Arguments) -> Json:
    work.theme.learner.set_list(arguments.optional("isList", bool))
    if work.theme.learner.is_list and work.parent_of(work.theme):
        return {"notice": "Only the first record of a detail page is merged. For all, make a field a list."}
    return {}


def edit(work: Workspace, arguments: Arguments) -> None:
    """Take the editor's text. With a syntax error it is kept as a draft, and the template stays."""
    text, theme = arguments.required("text", str), work.theme
    theme.draft = None
    if not text.strip():
        evidence = theme.learner.evidence
        is_list = evidence.is_list and evidence.is_list_chosen
        theme.learner.evidence = Evidence(is_list=is_list, is_list_chosen=evidence.is_list_chosen)
        return
    try:
        theme.learner.edit(text)
    except TemplateSyntaxError:
        theme.draft = text


def discard_draft(work: Workspace, arguments: Arguments) -> None:
    work.theme.draft = None


def discard_edit(work: Workspace, arguments: Arguments) -> None:
    work.theme.draft = None
    if work.theme.learner.evidence.is_edited:
        work.theme.learner.discard_edit()


def _target(work: Workspace, arguments: Arguments) -> Target:
    return work.theme.learner.target(arguments.place(work.page.number))
