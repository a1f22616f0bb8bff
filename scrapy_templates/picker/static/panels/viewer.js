/** The Page and Data tabs. Other panels show a place through this, whichever tab it is in. */

/** @import { Session } from "../session.js" */
/** @import { Page, Place, State } from "../types.js" */

import { colourOf, NEXT_LINK_COLOUR } from "../colours.js";
import { Stage } from "../stage/stage.js";
import { button, byId, element, iconButton } from "../widgets/dom.js";
import { Tabs } from "../widgets/tabs.js";
import { DataTree } from "./data-tree.js";

/**
 * @typedef {object} Click A click on the page or in the data.
 * @property {Place} place
 * @property {{left: number, top: number, right: number, bottom: number}} box Where it is in the window.
 * @property {Place | null} [link] The link around it, or under it.
 * @property {{name: string, place: Place}[]} [marked] The marks that are there.
 */

export class Viewer {
  stage = new Stage(byId("stage", HTMLElement));
  /** @type {Promise<unknown>} Resolves once the copy of the page is shown. */
  loaded = Promise.resolve();
  #tabs = new Tabs(byId("views", HTMLElement), () => this.#loadTab());
  #hint = byId("hint", HTMLElement);
  /** @type {Page | null} */
  #page = null;
  #dismissedHint = "";

  /**
   * @param {Session} session
   * @param {(click: Click) => unknown} onPick
   */
  constructor(session, onPick) {
    this.session = session;
    this.tree = new DataTree(session, onPick);
    this.stage.addEventListener("pick", (event) => onPick(/** @type {CustomEvent} */ (event).detail));
    session.subscribe((state) => this.#draw(state));
  }

  /**
   * Goes to a place, changing tabs if need be.
   * @param {Place | null | undefined} place
   */
  reveal(place) {
    if (!place) return;
    this.#tabs.select(place.path ? "data" : "page");
    if (place.path) this.tree.reveal(place);
    else if (!this.stage.reveal(place)) this.session.feedback.notify("That is in a part of the markup that is not shown.");
  }

  /**
   * Outlines a place, if it is in the open tab.
   * @param {Place | null} place
   */
  point(place) {
    if (this.#tabs.selected === "page") this.stage.point(place?.path ? null : place);
    else if (place?.path) this.tree.reveal(place);
  }

  focus() {
    if (this.#tabs.selected === "page") this.stage.focus();
    else this.tree.focus();
  }

  /** @param {State} state */
  #draw(state) {
    const isAnotherPage = state.page?.id !== this.#page?.id;
    this.#page = state.page;
    byId("no-page", HTMLElement).hidden = state.page !== null;
    if (isAnotherPage && state.page) {
      const readsOnlyData = state.marks.length > 0 && state.marks.every((mark) => mark.place.path);
      this.tree.forget();
      this.#tabs.select(state.page.isJson || readsOnlyData ? "data" : "page");
      this.#loadTab();
    }
    this.#markPage(state);
    this.tree.mark(state.marks);
    this.#drawHint();
  }

  #loadTab() {
    if (!this.#page) return;
    this.#drawHint();
    if (this.#tabs.selected === "data") {
      this.tree.load();
      return;
    }
    const shown = this.stage.show(`page/${this.#page.id}`);
    this.loaded = shown.catch((error) => this.session.feedback.fail(error.message));
    if (this.session.state) this.#markPage(this.session.state);
  }

  /** @param {State} state */
  #markPage(state) {
    const fields = state.fields.map((field) => ({
      name: field.name,
      colour: colourOf(field),
      places: state.marks.filter((mark) => mark.field === field.name).map((mark) => mark.place),
    }));
    const next = state.links.next?.place;
    if (next) fields.push({ name: "next page", colour: NEXT_LINK_COLOUR, places: [next] });
    const rows = state.isList ? state.rows.flatMap((row) => row.place ?? []) : [];
    this.stage.mark({ fields, rows, misses: state.misses });
  }

  #drawHint() {
    const hint = this.#page?.hint;
    this.#hint.hidden = !hint || hint.text === this.#dismissedHint || this.#tabs.selected === "data";
    if (!hint) return;
    this.#hint.replaceChildren(element("p", { class: "grow" }, hint.text));
    if (this.#page?.hasData) {
      this.#hint.append(button({ class: "small" }, () => this.#tabs.select("data"), "Show the data"));
    }
    const dismiss = () => {
      this.#dismissedHint = hint.text;
      this.#hint.hidden = true;
    };
    this.#hint.append(iconButton("close", "Hide this hint", dismiss));
  }
}
