"""Checks the fields of a search against the controls of the site's form."""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from ..clues.form_markup import Control, HtmlForm
from ..errors import TemplatesError, did_you_mean
from .front_end import Fields
from .lookup import folded

_MOST_LISTED = 50


class _Option(NamedTuple):
    """One choice of a <select>, or of a group of radio buttons or checkboxes."""

    value: str
    label: str


def controls_of(form: HtmlForm) -> dict[str, list[Control]]:
    """The form's controls by name."""
    controls: dict[str, list[Control]] = {}
    for control in form.controls:
        if control.name:
            controls.setdefault(control.name, []).append(control)
    return controls


def filled(form: HtmlForm, fields: Fields) -> Fields:
    """The fields as the form sends them, with an option's value in place of its label."""
    controls = controls_of(form)
    for name, _ in fields:
        if name not in controls:
            raise _missing(f'the form has no field "{name}"', name, controls)
    return [(name, _value(name, value, controls[name])) for name, value in fields]


def submit_button(form: HtmlForm, fields: Fields) -> Control | None:
    """The button that Enter presses, or None if the fields press one themselves."""
    buttons = [each for each in form.controls if each.kind in ("submit", "image") and not each.is_disabled]
    names = {name for name, _ in fields}
    if not buttons or any(button.name in names for button in buttons):
        return None
    return buttons[0]


def _value(name: str, wanted: str, controls: list[Control]) -> str:
    """Return what a control sends for a wanted value, which may be an option's label in any letter case."""
    options = _options(controls)
    if options is None or any(option.value == wanted for option in options):
        return wanted
    for value, label in options:
        if folded(label) == folded(wanted):
            return value
    for value, _ in options:
        if folded(value) == folded(wanted):
            return value
    shown = [value if label in ("", value) else f"{label} ({value})" for value, label in options]
    raise _missing(f'the form\'s field "{name}" has no option "{wanted}"', wanted, shown)


def _options(controls: list[Control]) -> list[_Option] | None:
    """Return a field's choices, or None if it takes any text."""
    if all(control.kind in ("radio", "checkbox") for control in controls):
        values = [control.attributes.get("value", "on") for control in controls]
        return [_Option(value, label=value) for value in values]
    if any(control.tag != "select" for control in controls):
        return None
    options = []
    for select in controls:
        for option in select.options:
            options.append(_Option(option.value, option.attributes.get("label") or option.text))
    return options


def _missing(what: str, wanted: str, present: Collection[str]) -> TemplatesError:
    """Return an error that lists what the form has in place of what was wanted."""
    listed = ", ".join(list(present)[:_MOST_LISTED])
    if len(present) > _MOST_LISTED:
        listed += ", ..."
    return TemplatesError(f"{what}; it has: {listed or 'none'}{did_you_mean(wanted, present)}")
