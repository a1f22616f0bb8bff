"""The names and values that a browser sends for a form's controls."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence

from .form_markup import Control, HtmlForm, Option

Fields = Sequence[tuple[str, str]]

BUTTONS = ("submit", "image", "button", "reset")
_NUMBER = re.compile(r"-?(?:\d+|\d*\.\d+)(?:[eE][-+]?\d+)?", re.ASCII)
_COLOUR = re.compile(r"#[0-9a-f]{6}")
_LINE_END = re.compile(r"\r\n?|\n")


def fields_of(form: HtmlForm, values: Fields, button: Control | None, charset: str) -> Fields:
    """Return what pressing ``button`` sends, in page order, with ``values`` in place of the page's own."""
    given: dict[str, list[tuple[str, str]]] = {}
    for name, value in values:
        given.setdefault(name, []).append((name, value))
    replaced = set(given)
    # Of the radio buttons with one name, only the last that is checked stays so.
    radios = {each.name: each for each in form.controls if each.kind == "radio" and _is_checked(each)}
    fields = []
    for control in form.controls:
        is_live = control.name and not control.is_disabled
        if control.name in replaced:
            fields += given.pop(control.name, [])
        elif control is button:
            fields += _pressed(control)
        elif is_live and (control.kind != "radio" or control is radios.get(control.name)):
            fields += [(control.name, value) for value in _values(control, charset)]
        if is_live and control.attributes.get("dirname"):
            direction = "rtl" if control.attributes.get("dir", "").lower() == "rtl" else "ltr"
            fields.append((control.attributes["dirname"], direction))
    for without_control in given.values():
        fields += without_control
    return [(name, _LINE_END.sub("\r\n", value)) for name, value in fields]


def _pressed(button: Control) -> list[tuple[str, str]]:
    """Return the fields that a button adds when it is the one pressed."""
    if button.kind == "image":
        prefix = f"{button.name}." if button.name else ""
        return [(f"{prefix}x", "1"), (f"{prefix}y", "1")]
    default = "Submit" if button.tag == "input" else ""
    return [(button.name, button.attributes.get("value", default))] if button.name else []


def _values(control: Control, charset: str) -> list[str]:
    """Return the values that a control sends. A button that is not pressed sends none."""
    if control.kind in BUTTONS:
        return []
    if control.kind in ("checkbox", "radio"):
        return [control.attributes.get("value", "on")] if _is_checked(control) else []
    if control.kind == "select":
        return [option.value for option in _selected(control) if not option.is_disabled]
    if control.kind == "textarea":
        return [control.text]
    if control.kind == "hidden":
        is_charset = control.name.lower() == "_charset_"
        return [_charset_name(charset) if is_charset else control.attributes.get("value", "")]
    return [_typed_value(control)]


def _is_checked(control: Control) -> bool:
    return "checked" in control.attributes


def _selected(select: Control) -> list[Option]:
    """Return a select's chosen options. A drop-down with none marked chooses its first enabled one."""
    selected = [option for option in select.options if "selected" in option.attributes]
    if "multiple" in select.attributes:
        return selected
    if selected or _number(select.attributes.get("size"), 1) > 1:
        return selected[-1:]
    return [option for option in select.options if not option.is_disabled][:1]


def _typed_value(control: Control) -> str:
    """Return an input's value as the browser cleans it for its type."""
    value = _LINE_END.sub("", control.attributes.get("value", ""))
    if control.kind in ("email", "url"):
        return value.strip(" \t\f")
    if control.kind == "file" or (control.kind == "number" and not _NUMBER.fullmatch(value)):
        return ""
    if control.kind == "color":
        return value.lower() if _COLOUR.fullmatch(value.lower()) else "#000000"
    return _slider_value(control) if control.kind == "range" else value


def _slider_value(slider: Control) -> str:
    """A slider with no value stands in the middle, and any slider stands on a step within its range."""
    given = slider.attributes
    low = _number(given.get("min"), 0)
    high = max(low, _number(given.get("max"), 100))
    value = min(max(_number(given.get("value"), low / 2 + high / 2), low), high)
    if given.get("step", "").lower() != "any":
        step = _number(given.get("step"), 1)
        step = step if step > 0 else 1
        base = _number(given.get("min"), _number(given.get("value"), 0))
        if math.isfinite(steps := (value - base) / step):
            value = base + math.floor(steps + 0.5) * step
            value -= step if value > high + step / 1e6 else 0
    return f"{value:.15g}"


def _number(text: str | None, default: float) -> float:
    """Read an HTML number, or return the default if the text is none."""
    return float(text) if text and _NUMBER.fullmatch(text) and math.isfinite(float(text)) else default


def _charset_name(charset: str) -> str:
    """Spell Python's name for a charset as a browser does: ``cp1252`` is ``windows-1252``."""
    return re.sub(r"^CP(?=125)", "windows-", charset.upper())
