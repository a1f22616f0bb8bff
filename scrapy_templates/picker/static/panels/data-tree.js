/** The Data tab: the page's JSON as a searchable tree. The tree keeps the focus, and the arrow keys select a line. */

/** @import { Session } from "../session.js" */
/** @import { Mark, Place } from "../types.js" */
/** @import { Line } from "./data-branch.js" */
/** @import { Click } from "./viewer.js" */

import { colourOf } from "../colours.js";
import { byId, dot, element, icon } from "../widgets/dom.js";
import { LongList } from "../widgets/long-list.js";
import { Branch } from "./data-branch.js";

const ROW_HEIGHT = 24;

export class DataTree {
  #tree = byId("data-tree", HTMLElement);
  #search = byId("data-search", HTMLInputElement);
  #empty = byId("data-empty", HTMLElement);
  #list = new LongList({
    scroller: this.#tree,
    body: byId("data-nodes", HTMLElement),
    rowHeight: ROW_HEIGHT,
    drawRow: (index) => this.#drawLine(index),
  });
  #root = new Branch(null, null);
  /** @type {{search?: string}} */
  #query = {};
  /** @type {Promise<void> | null} */
  #loading = null;
  /** @type {Line[]} */
  #lines = [];
  #selected = -1;
  /** @type {Map<string, Mark>} */
  #marks = new Map();

  /**
   * @param {Session} session
   * @param {(click: Click) => unknown} onPick
   */
  constructor(session, onPick) {
    this.session = session;
    this.onPick = onPick;
    this.#tree.addEventListener("keydown", (event) => this.#takeKey(event));
    this.#search.addEventListener("input", () => {
      session.afterPause("search", () => (this.#loading = this.#fetchRoot()));
    });
  }

  /** Drops the last page's data. */
  forget() {
    this.#search.value = "";
    this.#loading = null;
    this.#root = new Branch(null, null);
    this.#draw();
  }

  /** Fetches the current page's data, unless that has been done. */
  load() {
    this.#loading ??= this.#fetchRoot();
    return this.#loading;
  }

  focus() {
    this.#tree.focus();
  }

  /** @param {Mark[]} marks */
  mark(marks) {
    this.#marks = new Map(marks.filter((mark) => mark.place.path).map((mark) => [keyOf(mark.place), mark]));
    this.#draw();
  }

  /** @param {Place} place */
  async reveal(place) {
    if (this.#search.value) this.forget();
    await this.load();
    const branch = await this.#root.unfoldTo(this.session, place);
    this.#draw();
    this.#selectBranch(branch);
  }

  async #fetchRoot() {
    const search = this.#search.value.trim();
    const root = new Branch(null, null);
    this.#root = root;
    this.#query = search ? { search } : {};
    const isFound = await root.fetchMore(this.session, this.#query);
    if (this.#root !== root) return;
    this.#empty.textContent = search ? `No key or value has “${search}”.` : "This page holds no JSON. Pick from the Page tab.";
    this.#empty.hidden = isFound;
    this.#selected = -1;
    this.#tree.scrollTop = 0;
    this.#draw();
  }

  #draw() {
    this.#lines = [...this.#root.lines()];
    this.#list.reset(this.#lines.length);
  }

  /** @param {number} index */
  #drawLine(index) {
    const { branch, isMore } = this.#lines[index];
    const node = isMore ? null : branch.node;
    const level = branch.level + Number(isMore);
    const canOpen = node !== null && branch.canOpen;
    const line = element(
      "div",
      {
        role: "treeitem",
        id: `data-line-${index}`,
        "aria-level": level,
        "aria-expanded": canOpen && String(branch.isOpen),
        "aria-selected": String(index === this.#selected),
        "data-path": node && JSON.stringify(node.place.path ?? []),
      },
      element("span", { class: "twist" }, canOpen && icon("chevron")),
    );
    line.style.setProperty("--level", String(level));
    if (node) {
      const mark = this.#marks.get(keyOf(node.place));
      const value = element("span", { class: `clipped value ${node.kind}`, title: node.text }, node.text);
      line.append(element("span", { class: "clipped key", title: node.label }, node.label), " ", value);
      if (mark) {
        line.style.setProperty("--field", colourOf(mark));
        line.append(" ", element("span", { class: "line field" }, dot(colourOf(mark)), mark.field));
      }
    } else {
      line.append(element("span", { class: "more" }, `Show more (${branch.more.toLocaleString("en")} left)`));
    }
    line.addEventListener("click", (event) => {
      this.#select(index);
      if (canOpen && event.target instanceof Element && event.target.closest(".twist")) this.#fold(branch, !branch.isOpen);
      else this.#activate(index);
    });
    return line;
  }

  /**
   * Does what a line is for: picks its value, unfolds it, or fetches more.
   * @param {number} index
   */
  async #activate(index) {
    const { branch, isMore } = this.#lines[index];
    if (isMore) {
      await branch.fetchMore(this.session, this.#query);
      this.#draw();
    } else if (branch.node?.pickable) {
      const value = this.#list.reveal(index)?.querySelector(".value") ?? this.#tree;
      this.onPick({ place: branch.node.place, box: value.getBoundingClientRect() });
    } else {
      this.#fold(branch, !branch.isOpen);
    }
  }

  /**
   * @param {Branch} branch
   * @param {boolean} isOpen
   */
  async #fold(branch, isOpen) {
    if (isOpen && branch.children.length === 0 && branch.more > 0) await branch.fetchMore(this.session);
    branch.isOpen = isOpen;
    this.#draw();
  }

  /** @param {number} index */
  #select(index) {
    if (index < 0 || index >= this.#lines.length) return;
    this.#selected = index;
    this.#tree.querySelector("[aria-selected=true]")?.setAttribute("aria-selected", "false");
    this.#list.reveal(index)?.setAttribute("aria-selected", "true");
    this.#tree.setAttribute("aria-activedescendant", `data-line-${index}`);
  }

  /** @param {Branch | null} branch */
  #selectBranch(branch) {
    this.#select(this.#lines.findIndex((line) => line.branch === branch && !line.isMore));
  }

  /** @param {KeyboardEvent} event */
  #takeKey(event) {
    if (this.#lines.length === 0) return;
    const index = Math.max(0, Math.min(this.#selected, this.#lines.length - 1));
    const { branch } = this.#lines[index];
    /** @type {Record<string, (() => unknown) | undefined>} */
    const jobs = {
      ArrowDown: () => this.#select(this.#selected + 1),
      ArrowUp: () => this.#select(index - 1),
      ArrowRight: () => (branch.canOpen && !branch.isOpen ? this.#fold(branch, true) : this.#select(index + 1)),
      ArrowLeft: () => (branch.isOpen && branch.node ? this.#fold(branch, false) : this.#selectBranch(branch.parent)),
      Home: () => this.#select(0),
      End: () => this.#select(this.#lines.length - 1),
      Enter: () => this.#activate(index),
    };
    const job = jobs[event.key];
    if (!job) return;
    event.preventDefault();
    job();
  }
}

/** @param {Place} place */
function keyOf(place) {
  return JSON.stringify([place.start, place.path ?? []]);
}
