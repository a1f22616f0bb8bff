"""Checks native fields against a form's controls."""

from __future__ import annotations

from collections.abc import Collection

from ..clues.form_markup import Control, HtmlForm
from ..errors import TemplatesError, did_you_mean
from .front_end import Fields
from .lookup import folded

_MOST_LISTED = 50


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
    return None if not buttons or any(button.name in names for button in buttons) else buttons[0]


def _value(name: str, wanted: str, controls: list[Control]) -> str:
    options = _options(controls)
    if options is None or any(value == wanted for value, _ in options):
        return wanted
    for value, label in options:
        if folded(label) == folded(wanted):
            return value
    for value, _ in options:
        if folded(value) == folded(wanted):
            return value
    shown = [value if label in ("", value) else f"{label} ({value})" for value, label in options]
    raise _missing(f'the form\'s field "{name}" has no option "{wanted}"', wanted, shown)


def _options(controls: list[Control]) -> list[tuple[str, str]] | None:
    """Each choice's value and label, or None if the field takes any text."""
    if all(control.kind in ("radio", "checkbox") for control in controls):
        return [(control.attributes.get("value", "on"),) * 2 for control in controls]
    if any(control.tag != "select" for control in controls):
        return None
    options = [option for select in controls for option in select.options]
    return [(option.value, option.attributes.get("label") or option.text) for option in options]


def _missing(what: str, wanted: str, present: Collection[str]) -> TemplatesError:
    listed = ", ".join(list(present)[:_MOST_LISTED]) + (", ..." if len(present) > _MOST_LISTED else "")
    return TemplatesError(f"{what}; it has: {listed or 'none'}{did_you_mean(wanted, present)}")
