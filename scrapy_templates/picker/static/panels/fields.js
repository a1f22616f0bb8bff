/** The Fields panel: the menu of themes, and a line for each field. */

/** @import { Session } from "../session.js" */
/** @import { Field, State } from "../types.js" */
/** @import { Records } from "./records.js" */
/** @import { Viewer } from "./viewer.js" */

import { colourOf } from "../colours.js";
import { byId, element, iconButton } from "../widgets/dom.js";
import { filterMenu } from "./filter-menu.js";

export class Fields {
  #list = byId("fields", HTMLElement);
  #themes = byId("themes", HTMLSelectElement);
  /** @type {Map<string, FieldLine>} Lines outlive a state, so that it takes neither the focus nor a half-typed name. */
  #lines = new Map();

  /**
   * @param {Session} session
   * @param {Viewer} viewer
   * @param {Records} records
   */
  constructor(session, viewer, records) {
    this.session = session;
    this.viewer = viewer;
    this.records = records;
    session.subscribe((state) => this.#draw(state));
    this.#themes.addEventListener("change", () => session.act("show_theme", { theme: this.#themes.value }));
    this.#list.addEventListener("pointerleave", () => viewer.stage.emphasise(null));
  }

  /** @param {State} state */
  #draw(state) {
    this.#themes.replaceChildren(...state.themes.map((theme) => new Option(theme.label, theme.name)));
    this.#themes.value = state.theme;
    this.#themes.hidden = state.themes.length < 2;
    const filters = state.filters.filter(Boolean).map((filter) => new Option(filter));
    byId("filters", HTMLDataListElement).replaceChildren(...filters);
    byId("first-steps", HTMLElement).hidden = state.fields.length > 0;
    byId("field-count", HTMLElement).textContent = state.fields.length > 0 ? String(state.fields.length) : "";
    this.viewer.stage.emphasise(null);

    const hadFocus = this.#list.contains(document.activeElement);
    const earlier = this.#lines;
    const known = new Set(earlier.values());
    this.#lines = new Map();
    for (const field of state.fields) {
      const key = `${state.theme} ${field.color}`;
      const line = earlier.get(key) ?? this.#newLine(field);
      line.draw(field);
      earlier.delete(key);
      this.#lines.set(key, line);
    }
    for (const line of earlier.values()) line.item.remove();
    for (const [position, line] of [...this.#lines.values()].entries()) {
      const occupant = this.#list.children.item(position);
      if (occupant !== line.item) this.#list.insertBefore(line.item, occupant);
    }
    [...this.#lines.values()].find((line) => !known.has(line))?.item.scrollIntoView({ block: "nearest" });
    if (hadFocus && !this.#list.contains(document.activeElement)) this.viewer.focus();
  }

  /** @param {Field} field */
  #newLine(field) {
    const line = new FieldLine(this.session, field, () => this.records.showNext(line.field.name));
    line.item.addEventListener("pointerenter", () => this.viewer.stage.emphasise(line.field.name));
    return line;
  }
}

class FieldLine {
  #name = this.#textBox({ class: "name" }, (name) => this.#act("rename", { name }));
  #filter = this.#textBox({ list: "filters", placeholder: "text" }, (filter) => this.#act("retype", { filter }));
  #count = element("span", { class: "count", "data-testid": "count" });
  #many = iconButton("list", "A list of values", () => this.#act("set_many", { many: !this.field.many }));
  #delete = iconButton("bin", "Delete", () => this.#act("delete", {}));
  #show;

  /**
   * @param {Session} session
   * @param {Field} field
   * @param {() => void} onShow
   */
  constructor(session, field, onShow) {
    this.session = session;
    this.field = field;
    this.#show = iconButton("target", "Show", onShow);
    const filter = element("span", { class: "filter" }, this.#filter, filterMenu(this.#filter));
    const controls = [this.#name, filter, this.#count, this.#many, this.#show, this.#delete];
    this.item = element("li", {}, element("span", { class: "dot" }), ...controls);
  }

  /** @param {Field} field */
  draw(field) {
    const hasGaps = field.filled < field.total;
    this.field = field;
    this.item.dataset.testid = `field-${field.name}`;
    this.item.style.setProperty("--field", colourOf(field));
    this.#name.defaultValue = field.name;
    this.#name.ariaLabel = `Name of ${field.name}`;
    this.#filter.defaultValue = field.filter;
    this.#filter.ariaLabel = `Filter of ${field.name}`;
    this.#count.textContent = `${field.filled.toLocaleString("en")} of ${field.total.toLocaleString("en")}`;
    this.#count.classList.toggle("short", hasGaps || field.total === 0);
    this.#many.ariaLabel = `${field.name} is a list of values`;
    this.#many.ariaPressed = String(field.many);
    this.#show.ariaLabel = `Show ${field.name}`;
    this.#show.title = hasGaps ? "Show the next record that lacks it" : "Show the next value";
    this.#delete.ariaLabel = `Delete ${field.name}`;
    for (const box of [this.#name, this.#filter]) {
      if (box !== document.activeElement || box.dataset.typed === undefined) restore(box);
    }
  }

  /**
   * A box whose text is sent on Enter or on leaving it. Escape puts the old text back.
   * @param {Record<string, string>} attributes
   * @param {(text: string) => Promise<unknown>} send
   */
  #textBox(attributes, send) {
    const box = element("input", { spellcheck: "false", autocomplete: "off", ...attributes });
    box.addEventListener("input", () => (box.dataset.typed = ""));
    box.addEventListener("keydown", (event) => {
      if (event.key === "Escape") restore(box);
    });
    box.addEventListener("change", async () => {
      const text = box.value;
      if (text.trim() !== box.defaultValue) await send(text.trim());
      if (box.value === text) restore(box);
    });
    return box;
  }

  /**
   * @param {string} action
   * @param {object} values
   */
  #act(action, values) {
    // The name is read late, since a rename may be ahead in the queue.
    return this.session.act(action, () => ({ field: this.field.name, ...values }));
  }
}

/** @param {HTMLInputElement} box */
function restore(box) {
  box.value = box.defaultValue;
  delete box.dataset.typed;
}
