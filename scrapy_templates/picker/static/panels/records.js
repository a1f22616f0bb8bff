/** The table of the current page's records. The grid keeps the focus, and the arrow keys select a cell. */

/** @import { Session } from "../session.js" */
/** @import { Cell, Field, Place, Row, State } from "../types.js" */
/** @import { Viewer } from "./viewer.js" */

import { colourOf } from "../colours.js";
import { address, button, byId, counted, dot, element, icon, onClick, refill, saveFile } from "../widgets/dom.js";
import { LongList } from "../widgets/long-list.js";
import { Tabs } from "../widgets/tabs.js";

/** @typedef {{row: number, field: string}} Position */

const ROW_HEIGHT = 26;
const POINTER_REST_MS = 120;
/** A column's width is judged by this many rows. */
const MEASURED_ROWS = 50;

export class Records {
  tabs = new Tabs(byId("record-tabs", HTMLElement), () => this.#drawActions());
  #grid = byId("grid", HTMLElement);
  #list = new LongList({
    scroller: this.#grid,
    body: byId("grid-body", HTMLElement),
    rowHeight: ROW_HEIGHT,
    drawRow: (index) => this.#drawRow(index),
  });
  #downloads = [onClick("download-csv", () => this.#download("csv")), onClick("download-json", () => this.#download("json"))];
  /** @type {Row[]} */
  #rows = [];
  /** @type {Field[]} */
  #fields = [];
  /** @type {Position | null} */
  #selected = null;
  /** @type {number | undefined} */
  #pageId;
  #pointTimer = 0;

  /**
   * @param {Session} session
   * @param {Viewer} viewer
   */
  constructor(session, viewer) {
    this.session = session;
    this.viewer = viewer;
    session.subscribe((state) => this.#draw(state));
    this.#grid.addEventListener("keydown", (event) => this.#takeKey(event));
    this.#grid.addEventListener("pointerleave", () => this.#pointSoon(null));
  }

  /**
   * Selects a field's next cell that has no good value or, if all have one, just its next cell.
   * @param {string} field
   */
  showNext(field) {
    const first = this.#selected?.field === field ? this.#selected.row + 1 : 0;
    const inTurn = this.#rows.map((_, step) => (first + step) % this.#rows.length);
    const row = inTurn.find((index) => this.#rows[index].cells[field].status !== "ok") ?? inTurn.at(0);
    this.tabs.select("table");
    if (row !== undefined) this.#select({ row, field });
  }

  /** @param {State} state */
  #draw(state) {
    if (state.page?.id !== this.#pageId) this.#grid.scrollTop = 0;
    this.#pageId = state.page?.id;
    this.#rows = state.rows;
    this.#fields = state.fields;
    this.#selected = null;
    this.#grid.removeAttribute("aria-activedescendant");

    const hasFields = state.fields.length > 0;
    const empty = byId("no-records", HTMLElement);
    empty.textContent = hasFields
      ? "The template finds no record on this page. Click one of the values, and use it as its field."
      : "Records appear here as you pick.";
    empty.hidden = state.rows.length > 0;
    byId("record-count", HTMLElement).textContent = hasFields ? counted(state.rows.length, "record") : "";
    for (const download of this.#downloads) download.disabled = !state.pages.some((page) => page.records > 0);

    this.#grid.hidden = state.rows.length === 0;
    this.#grid.ariaRowCount = String(state.rows.length + 1);
    const widths = state.fields.map((field) => this.#widthOf(field));
    this.#grid.style.setProperty("--columns", widths.map((width) => `minmax(${width}px, ${width}fr)`).join(" "));
    this.#grid.style.setProperty("--fields-width", `${widths.reduce((sum, width) => sum + width, 0)}px`);
    const headings = state.fields.map((field) =>
      element("div", { role: "columnheader" }, dot(colourOf(field)), field.name),
    );
    refill(byId("grid-head", HTMLElement), [element("div", { role: "columnheader", class: "number" }, "#"), ...headings]);
    this.#list.reset(state.rows.length);
    this.#drawActions();
  }

  /**
   * The least width of a field's column, in pixels.
   * @param {Field} field
   */
  #widthOf(field) {
    const lengths = this.#rows.slice(0, MEASURED_ROWS).map((row) => textOf(row.cells[field.name]).length);
    return 24 + 7 * Math.min(Math.max(10, field.name.length + 4, ...lengths), 32);
  }

  /** @param {number} row */
  #drawRow(row) {
    const number = element("div", { role: "rowheader", class: "number" }, String(row + 1));
    const cells = this.#fields.map((field) => this.#drawCell({ row, field: field.name }));
    return element("div", { role: "row", "aria-rowindex": row + 2 }, number, ...cells);
  }

  /** @param {Position} position */
  #drawCell(position) {
    const cell = this.#rows[position.row].cells[position.field];
    const drawn = element(
      "div",
      {
        role: "gridcell",
        id: cellId(position),
        class: cell.status === "empty" ? "no-value" : cell.status,
        title: cell.note ?? cell.text,
        "aria-selected": String(this.#selected !== null && cellId(this.#selected) === cellId(position)),
        "data-row": position.row,
        "data-field": position.field,
      },
      ...contentOf(cell),
    );
    const place = this.#placeOf(position);
    drawn.addEventListener("pointermove", () => this.#pointSoon(place));
    drawn.addEventListener("click", () => this.#select(position));
    return drawn;
  }

  /**
   * The place of a cell's value or, if it has none, of its row.
   * @param {Position} position
   */
  #placeOf({ row, field }) {
    return this.#rows[row].cells[field].place ?? this.#rows[row].place;
  }

  /**
   * Waits for the pointer to rest, so that crossing the table does not scroll the page.
   * @param {Place | null} place
   */
  #pointSoon(place) {
    clearTimeout(this.#pointTimer);
    this.#pointTimer = setTimeout(() => this.viewer.point(place), place ? POINTER_REST_MS : 0);
  }

  /** @param {Position} position */
  #select(position) {
    this.#selected = position;
    this.#grid.querySelector("[aria-selected=true]")?.setAttribute("aria-selected", "false");
    this.#list.reveal(position.row);
    const drawn = document.getElementById(cellId(position));
    drawn?.setAttribute("aria-selected", "true");
    drawn?.scrollIntoView({ block: "nearest", inline: "nearest" });
    this.#grid.setAttribute("aria-activedescendant", cellId(position));
    this.#drawActions();
    this.viewer.reveal(this.#placeOf(position));
  }

  /** @param {KeyboardEvent} event */
  #takeKey(event) {
    const rowsInView = Math.floor(this.#grid.clientHeight / ROW_HEIGHT) - 1;
    /** @type {Record<string, {down?: number, right?: number} | undefined>} */
    const moves = {
      ArrowUp: { down: -1 },
      ArrowDown: { down: 1 },
      ArrowLeft: { right: -1 },
      ArrowRight: { right: 1 },
      PageUp: { down: -rowsInView },
      PageDown: { down: rowsInView },
      Home: { down: -Infinity },
      End: { down: Infinity },
      Enter: {},
    };
    const move = moves[event.key];
    if (!move || this.#fields.length === 0) return;
    event.preventDefault();
    const column = this.#fields.findIndex((field) => field.name === this.#selected?.field);
    const row = indexWithin(this.#rows, (this.#selected?.row ?? -1) + (move.down ?? 0));
    this.#select({ row, field: this.#fields[indexWithin(this.#fields, column + (move.right ?? 0))].name });
  }

  /** Offers the corrections that fit the selected cell. */
  #drawActions() {
    const actions = byId("cell-actions", HTMLElement);
    if (actions.contains(document.activeElement)) this.#grid.focus();
    actions.replaceChildren();
    if (!this.#selected || this.tabs.selected !== "table") return;
    const { row, field } = this.#selected;
    const record = this.#rows[row];
    const place = record.cells[field].place;
    /** @type {(label: string, action: string, values: object) => void} */
    const offer = (label, action, values) =>
      actions.append(button({ class: "small" }, () => this.session.act(action, values), label));
    if (place) offer("Wrong value", "reject", { field, place });
    offer("Has none", "has_none", { field, row });
    if (this.session.state?.isList && record.place && !record.place.path) {
      offer("Leave the row out", "reject", { place: record.place });
    }
  }

  /** @param {"csv" | "json"} format */
  async #download(format) {
    const file = await this.session.download(format);
    if (!file || !this.session.state) return;
    saveFile(file);
    this.session.feedback.notify(this.session.state.downloadNote);
  }
}

/** @param {Position} position */
function cellId({ row, field }) {
  return `cell-${row}-${field}`;
}

/** @param {Cell} cell */
function textOf(cell) {
  return cell.text || (cell.note ?? "");
}

/** @param {Cell} cell */
function contentOf(cell) {
  if (cell.status === "empty") return ["no value"];
  if (cell.status === "unreadable") return [icon("warning"), textOf(cell)];
  if (/^https?:\/\//.test(cell.text)) return [address(cell.text)];
  return [cell.text];
}

/**
 * @param {unknown[]} items
 * @param {number} index
 */
function indexWithin(items, index) {
  return Math.max(0, Math.min(index, items.length - 1));
}
