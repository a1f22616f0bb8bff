/** Where the template is least sure: the To check tab for this page, and a pointer to the worst page. */

/** @import { Session } from "../session.js" */
/** @import { Problem, State } from "../types.js" */
/** @import { Records } from "./records.js" */
/** @import { Viewer } from "./viewer.js" */

import { button, byId, element, icon, refill } from "../widgets/dom.js";

const MOST_SHOWN = 100;
const KINDS = { empty: "Empty", unreadable: "Unreadable", miss: "Near miss", odd: "Unusual", page: "Page" };

export class Problems {
  /**
   * @param {Session} session
   * @param {Viewer} viewer
   * @param {Records} records
   */
  constructor(session, viewer, records) {
    this.session = session;
    this.viewer = viewer;
    this.records = records;
    session.subscribe((state) => {
      this.#drawList(state);
      this.#drawLeastSure(state);
    });
  }

  /** @param {State} state */
  #drawList({ problems, fields }) {
    const count = byId("problem-count", HTMLElement);
    count.textContent = problems.length.toLocaleString("en");
    count.hidden = problems.length === 0;
    const lines = problems.slice(0, MOST_SHOWN).map((problem) => this.#line(problem));
    const allWell = fields.length > 0 ? "Nothing on this page looks doubtful." : "Doubtful values are listed here.";
    refill(byId("problems-view", HTMLElement), [
      lines.length > 0 ? element("ul", {}, ...lines) : element("p", { class: "empty" }, allWell),
      problems.length > MOST_SHOWN && element("p", { class: "empty" }, `And ${problems.length - MOST_SHOWN} more.`),
    ]);
  }

  /** @param {Problem} problem */
  #line(problem) {
    const { field, row } = problem;
    const show = button(
      { class: "quiet grow", title: problem.text },
      () => this.viewer.reveal(problem.place),
      element("span", { class: "badge warning" }, KINDS[problem.kind]),
      row !== null && element("span", {}, `Row ${row + 1}`),
      field !== null && !problem.text.includes(field) && element("b", { class: "text" }, field),
      element("span", { class: "clipped text" }, problem.text),
    );
    const confirm = () => this.session.act("has_none", row === null ? { field } : { field, row });
    const canBeRight = problem.kind === "empty" && field !== null;
    return element("li", { class: "line" }, show, canBeRight && button({ class: "small" }, confirm, `It has no ${field}`));
  }

  /** @param {State} state */
  #drawLeastSure({ leastSure, page }) {
    const banner = byId("least-sure", HTMLElement);
    banner.hidden = !leastSure;
    if (!leastSure) return;
    const look = button({ class: "small" }, () => this.#goTo(leastSure.page), "Take a look");
    const where = element("b", {}, leastSure.page === page?.id ? "Least sure on this page" : "Least sure on another page");
    const reason = element("p", { class: "clipped", title: leastSure.text }, leastSure.text);
    refill(banner, [icon("warning"), element("div", { class: "grow" }, where, reason), look]);
  }

  /** @param {number} page */
  async #goTo(page) {
    const isShown = this.session.state?.page?.id === page;
    if (!isShown) await this.session.act("show_page", { page });
    await this.viewer.loaded;
    this.records.tabs.select("problems");
    this.viewer.reveal(this.session.state?.problems.at(0)?.place);
  }
}
