"""Finds a page's forms and the controls that a browser gives to each.

lxml's tree cannot tell this. A control belongs to the form that its ``form`` attribute names, or else to
the form whose end tag has not come yet, even if that form's element ended with a table cell.
"""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field, replace

from ..markup import attributes, decode_attribute, decode_entities, name_of
from ..markup.syntax import END_OF_NAME, TOKEN

Attributes = dict[str, str]

_CONTROLS = ("input", "button", "select", "textarea")
_CELLS = ("td", "th")
_TABLE_FRAME = ("table", "tbody", "thead", "tfoot", "tr")
# The elements that decide where a form or a fieldset ends.
_CONTAINERS = frozenset(
    (*_CELLS, *_TABLE_FRAME, "fieldset", "legend", "template", "div", "center", "section")
) | {"article", "aside", "header", "footer", "main", "nav", "ul", "ol", "dl", "details", "dialog"}
_TEXT_ENDS = {
    name: re.compile(rf"</{name}{END_OF_NAME}|\Z", re.IGNORECASE)
    for name in ("textarea", "script", "style", "title", "xmp", "iframe", "noembed", "noframes")
}
_MOST_OPEN = 512  # Chromium nests no deeper either.
_SPACES = re.compile(r"[ \t\n\r\f]+")


@dataclass
class Option:
    """An ``<option>``. ``pieces`` are the runs of text inside it."""

    attributes: Attributes
    is_disabled: bool
    pieces: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return _SPACES.sub(" ", decode_entities("".join(self.pieces))).strip(" ")

    @property
    def value(self) -> str:
        return self.attributes.get("value", self.text)


@dataclass(eq=False)
class Control:
    """An input, button, select or textarea."""

    tag: str
    attributes: Attributes
    is_disabled: bool
    text: str = ""  # Of a textarea.
    options: list[Option] = field(default_factory=list)  # Of a select.

    @property
    def name(self) -> str:
        return self.attributes.get("name", "")

    @property
    def kind(self) -> str:
        """The type of an input or a button, and the tag of any other control."""
        written = self.attributes.get("type", "").lower()
        if self.tag == "button":
            return written if written in ("button", "reset") else "submit"
        if self.tag == "input":
            return "text" if written in ("", "select", "textarea") else written
        return self.tag


@dataclass(eq=False)
class HtmlForm:
    """A ``<form>``, with the controls that belong to it in page order."""

    attributes: Attributes
    controls: list[Control] = field(default_factory=list)


def forms_in(markup: str) -> list[HtmlForm]:
    """Return a page's forms in the order of their start tags."""
    return _Reader().read(markup)


@dataclass
class _Open:
    """An open element, with what its descendants inherit."""

    name: str
    form: HtmlForm | None = None
    is_disabled: bool = False
    is_template: bool = False
    # On a fieldset, until its first legend comes: whether that legend's controls are disabled.
    legend_is_disabled: bool | None = None


class _Reader:
    """Reads a page tag by tag, tracking only the open elements that affect its forms."""

    def __init__(self) -> None:
        self._forms: list[HtmlForm] = []
        self._open = [_Open("html")]
        self._open_names = Counter[str]()
        # The forms since the last </form>. A browser ignores all but the first; users may still name them.
        self._unended: list[HtmlForm] = []
        self._controls: list[tuple[Control, list[HtmlForm]]] = []
        self._by_id: dict[str, HtmlForm | None] = {}
        self._select: Control | None = None
        self._option: Option | None = None
        self._in_disabled_group = False

    def read(self, markup: str) -> list[HtmlForm]:
        position = 0
        while token := TOKEN.search(markup, position):
            if self._option is not None:
                self._option.pieces.append(markup[position : token.start()])
            name, position = name_of(token), token.end()
            if token["closing"]:
                self._end(name)
            elif name:
                text = ""
                if name in _TEXT_ENDS and not (name == "title" and token["empty"]):  # SVG has <title/>.
                    end = next(_TEXT_ENDS[name].finditer(markup, position)).start()
                    text, position = markup[position:end], end
                decoded = {key: decode_attribute(value) for key, value in attributes(token).items()}
                self._start(name, decoded, text)
        self._hand_out_controls()
        return self._forms

    def _hand_out_controls(self) -> None:
        """Give each control to its forms. This comes last, since ``form=`` may name a later form."""
        for control, owners in self._controls:
            if "form" in control.attributes:
                named = self._by_id.get(control.attributes["form"])
                owners = [named] if named else []
            for form in owners:
                form.controls.append(control)

    def _start(self, name: str, given: Attributes, text: str) -> None:
        """Handle a start tag. ``text`` is the content of an element that holds no tags."""
        if name in _CONTAINERS:
            self._start_container(name, given)
        if self._open[-1].is_template:
            return
        form = self._start_form(given) if name == "form" else None
        if given.get("id"):
            self._by_id.setdefault(given["id"], form)
        if name in _CONTROLS:
            self._start_control(name, given, text)
        elif name == "optgroup":
            self._option, self._in_disabled_group = None, "disabled" in given
        elif name == "option" and self._select is not None:
            self._option = Option(given, "disabled" in given or self._in_disabled_group)
            self._select.options.append(self._option)

    def _start_form(self, given: Attributes) -> HtmlForm:
        form = HtmlForm(given)
        self._forms.append(form)
        # Between a table's rows, the element is empty, though the form goes on.
        if not self._unended and self._open[-1].name not in _TABLE_FRAME:
            self._push(replace(self._open[-1], name="form", form=form, legend_is_disabled=None))
        self._unended = [*self._unended[:1], form]
        return form

    def _start_control(self, name: str, given: Attributes, text: str) -> None:
        parent = self._open[-1]
        control = Control(name, given, parent.is_disabled or "disabled" in given)
        if name == "textarea":
            control.text = decode_entities(re.sub(r"\A(?:\r\n?|\n)", "", text))
        if name != "button":
            self._select = control if name == "select" else None
            self._option, self._in_disabled_group = None, False
        self._controls.append((control, self._unended or ([parent.form] if parent.form else [])))

    def _start_container(self, name: str, given: Attributes) -> None:
        if name in (*_CELLS, "tr"):  # It ends the cell before it.
            for cell in _CELLS:
                self._end(cell)
        if name == "tr":
            self._end("tr")
        parent = self._open[-1]
        element = replace(parent, name=name, legend_is_disabled=None)
        if name == "template":
            element.is_template = True
        elif name == "fieldset" and "disabled" in given:
            element.is_disabled, element.legend_is_disabled = True, parent.is_disabled
        elif name == "legend" and parent.legend_is_disabled is not None:
            element.is_disabled, parent.legend_is_disabled = parent.legend_is_disabled, None
        is_stray = name != "table" and name in (*_CELLS, *_TABLE_FRAME) and not self._open_names["table"]
        if not is_stray:
            self._push(element)

    def _end(self, name: str) -> None:
        """Handle an end tag, written or implied."""
        if name in ("option", "optgroup", "select"):
            self._option = None
            self._in_disabled_group &= name == "option"
            if name == "select":
                self._select = None
        elif name == "form":
            if self._unended and not self._open[-1].is_template:
                self._unended = []
                if (place := self._place_of("form")) is not None:
                    # Elements that are still open stay inside the form.
                    self._open_names[self._open.pop(place).name] -= 1
        elif (place := self._place_of(name)) is not None:
            self._open_names.subtract(element.name for element in self._open[place:])
            del self._open[place:]

    def _push(self, element: _Open) -> None:
        if len(self._open) < _MOST_OPEN:
            self._open.append(element)
            self._open_names[element.name] += 1

    def _place_of(self, name: str) -> int | None:
        """Return the place of the element that an end tag closes. It cannot reach out of a table."""
        if self._open_names[name]:
            for place in range(len(self._open) - 1, 0, -1):
                if self._open[place].name == name:
                    return place
                if self._open[place].name in ("table", "template") and name != "template":
                    break
        return None
