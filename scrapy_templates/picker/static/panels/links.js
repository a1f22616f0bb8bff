/** The Links panel: the next page, and the detail pages behind link fields. */

/** @import { Session } from "../session.js" */
/** @import { NextLink, State } from "../types.js" */
/** @import { Click, Viewer } from "./viewer.js" */

import { address, button, byId, element, icon, iconButton, onClick, refill } from "../widgets/dom.js";

export class Links {
  #prompt = byId("choosing-next", HTMLElement);

  /**
   * @param {Session} session
   * @param {Viewer} viewer
   */
  constructor(session, viewer) {
    this.session = session;
    this.viewer = viewer;
    session.subscribe((state) => this.#draw(state));
    onClick("stop-choosing", () => (this.#prompt.hidden = true));
    document.addEventListener("keydown", (event) => {
      if (event.key === "Escape") this.#prompt.hidden = true;
    });
  }

  /** Whether a click on the page now means "this is the next link". */
  get isChoosingNext() {
    return !this.#prompt.hidden;
  }

  /** @param {Click} click */
  chooseNext(click) {
    this.session.act("set_next", { place: click.link ?? click.place });
  }

  #startChoosing() {
    this.#prompt.hidden = false;
    this.viewer.focus();
  }

  /** @param {State} state */
  #draw(state) {
    this.#prompt.hidden = true;
    const { next } = state.links;
    const lines = next ? [...this.#nextPage(next), ...this.#details(state)] : this.#wayBack(state);
    refill(byId("links", HTMLElement), state.page ? lines : []);
  }

  /** @param {NextLink} next */
  #nextPage(next) {
    const isFollowed = next.status !== "off" && next.status !== "none";
    const setMode = (/** @type {string} */ mode) => () => this.session.act("set_next", { mode });
    const summary = element(
      "div",
      { class: "line" },
      element("div", { class: "grow summary", "data-testid": "next-page" }, next.text, next.url !== null && address(next.url)),
      next.place && iconButton("target", "Show the next link", () => this.viewer.reveal(next.place)),
      next.url !== null && iconButton("forward", "Go to the next page", () => this.session.act("fetch_next", {}, "Fetching the next page…")),
    );
    const choices = element(
      "div",
      { class: "line wrapping" },
      button({ class: "small" }, () => this.#startChoosing(), "Pick the next link"),
      (next.status === "chosen" || next.status === "off") && button({ class: "small" }, setMode("auto"), "Find it for me"),
      isFollowed && button({ class: "small" }, setMode("off"), "Do not follow"),
    );
    return [element("h3", {}, "Next page"), element("div", {}, summary, choices)];
  }

  /** @param {State} state */
  #details({ links }) {
    const fields = new Set([...links.details.map((detail) => detail.field), ...links.linkFields]);
    const choices = [...fields].map((field) => {
      const open = () => this.session.act("open_detail", { field }, "Fetching detail pages…");
      const remove = () => this.session.act("remove_detail", { field });
      const isFollowed = links.details.some((detail) => detail.field === field);
      return element(
        "div",
        { class: "line" },
        button({ class: "small" }, open, `Open ${field}`, icon("forward")),
        isFollowed && element("span", { class: "muted" }, "followed"),
        isFollowed && iconButton("close", `Stop following ${field}`, remove),
      );
    });
    const advice = element("p", { class: "muted summary" }, "Pick a link as a field to open its pages.");
    return [element("h3", {}, "Details"), element("div", { class: "line wrapping" }, ...(choices.length > 0 ? choices : [advice]))];
  }

  /** @param {State} state */
  #wayBack({ themes }) {
    const back = () => this.session.act("show_theme", { theme: themes[0].name });
    const more = () => this.session.act("fetch_more", {}, "Fetching detail pages…");
    const summary = element("p", { class: "summary" }, "These fields join the record that links here.");
    const choices = element(
      "div",
      { class: "line wrapping" },
      button({ class: "small" }, back, icon("back"), "Back to the list"),
      button({ class: "small" }, more, "Try more pages"),
    );
    return [element("h3", {}, "Details"), element("div", {}, summary, choices)];
  }
}
