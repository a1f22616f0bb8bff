/** The menu of pages, Back, list or one record, and undo and redo. */

/** @import { Session } from "../session.js" */
/** @import { ListedPage, State } from "../types.js" */

import { byId, counted, element, onClick } from "../widgets/dom.js";

const VISITED_KEY = `${location.pathname} visited`;

export class TopBar {
  #pages = byId("pages", HTMLSelectElement);
  #shape = byId("shape", HTMLFieldSetElement);
  #isList = byId("is-list", HTMLInputElement);
  #back = onClick("back", () => this.#goBack());
  #undo = onClick("undo", () => this.session.act("undo"));
  #redo = onClick("redo", () => this.session.act("redo"));
  /** @type {number[]} The ids of the pages that were shown. The last is the current one. */
  #visited = JSON.parse(sessionStorage.getItem(VISITED_KEY) ?? "[]");

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    session.subscribe((state) => this.#draw(state));
    this.#pages.addEventListener("change", () => this.#choose("show_page", { page: Number(this.#pages.value) }));
    this.#shape.addEventListener("change", () => this.#choose("set_list", { isList: this.#isList.checked }));
    document.addEventListener("keydown", (event) => this.#takeShortcut(event));
  }

  /**
   * Runs the action of a control that has already changed, and puts the control back if it fails.
   * @param {string} action
   * @param {object} values
   */
  async #choose(action, values) {
    const { error } = await this.session.act(action, values);
    if (error && this.session.state) this.#draw(this.session.state);
  }

  #goBack() {
    this.#visited.pop();
    this.#back.disabled = this.#visited.length < 2;
    this.#choose("show_page", { page: this.#visited.at(-1) });
  }

  /** @param {KeyboardEvent} event */
  #takeShortcut(event) {
    const isTyping = event.target instanceof Element && event.target.matches("textarea, input:not([type=radio])");
    if (!(event.ctrlKey || event.metaKey) || isTyping || document.querySelector(":modal")) return;
    const key = event.key.toLowerCase();
    if (key !== "z" && key !== "y") return;
    event.preventDefault();
    (key === "y" || event.shiftKey ? this.#redo : this.#undo).click();
  }

  /** @param {State} state */
  #draw(state) {
    document.title = state.page ? `${state.page.title || state.page.url} – Picker` : "Picker";
    this.#drawPages(state);
    this.#shape.disabled = !state.page;
    this.#shape.title = state.isListChosen ? "" : "Guessed from your clicks. Switch it if the guess is wrong.";
    const isKnown = state.isListChosen || state.fields.length > 0;
    this.#isList.checked = isKnown && state.isList;
    byId("is-record", HTMLInputElement).checked = isKnown && !state.isList;
    this.#undo.disabled = !state.canUndo;
    this.#redo.disabled = !state.canRedo;
  }

  /** @param {State} state */
  #drawPages(state) {
    const groups = state.themes.map((theme) => {
      const pages = state.pages.filter((page) => page.theme === theme.name);
      const options = pages.map((page) => pageOption(page, theme.fields > 0));
      return element("optgroup", { label: theme.label }, ...options);
    });
    this.#pages.replaceChildren(...groups);
    this.#pages.value = String(state.page?.id);
    this.#pages.disabled = state.pages.length === 0;

    this.#visited = this.#visited.filter((id) => state.pages.some((page) => page.id === id));
    if (state.page) this.#visited.push(state.page.id);
    this.#visited = this.#visited.filter((id, position, ids) => id !== ids[position - 1]);
    sessionStorage.setItem(VISITED_KEY, JSON.stringify(this.#visited));
    this.#back.disabled = this.#visited.length < 2;
  }
}

/**
 * @param {ListedPage} page
 * @param {boolean} hasFields
 */
function pageOption(page, hasFields) {
  const address = page.url.replace(/^https?:\/\//, "");
  const parts = [address.length > 80 ? `${address.slice(0, 35)}…${address.slice(-44)}` : address];
  if (hasFields) parts.push(counted(page.records, "record"));
  if (page.leastSure) parts.push("least sure");
  return element("option", { value: page.id, title: page.title }, parts.join(" · "));
}
