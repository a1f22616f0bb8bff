/** Follows the pointer and the keys on a copy, and says what the user aims at, picks and hides. */

/** @import { Copy } from "./copy.js" */
/** @import { Place, Point } from "./types.js" */

import { childrenOf, elementSeenAt, elementsAt, firstInView, parentOf, siblingOf } from "./aiming.js";
import { startOf } from "./copy.js";
import { placeOfSelection } from "./letters.js";

// A hand on the mouse trembles by some pixels, which must not undo a move by key or make a click a selection.
const TREMBLE = 4;

/**
 * @typedef {object} Listener
 * @property {(element: Element | null, byKey: boolean) => void} aim
 * @property {(element: Element, place: Place, stack: Element[]) => void} pick
 *   `stack` is all that lies under the pointer.
 * @property {(element: Element) => void} hide
 * @property {() => void} restore
 * @property {(event: KeyboardEvent) => void} otherKey
 */

export class Cursor {
  #copy;
  #listener;
  /** @type {Element | null} */
  #element = null;
  /** @type {Point | null} Where the pointer last chose an element. */
  #point = null;
  /** @type {Point | null} */
  #pressedAt = null;
  #wasMovedByKey = false;
  /** @type {Element[]} The elements that the up key has left, for the down key to go back to. */
  #trail = [];

  /**
   * @param {Copy} copy
   * @param {Listener} listener
   */
  constructor(copy, listener) {
    this.#copy = copy;
    this.#listener = listener;
    const page = copy.document;
    page.addEventListener("mousemove", (event) => this.#follow(event));
    page.addEventListener("mousedown", (event) => this.#press(event));
    page.addEventListener("mouseup", (event) => this.#release(event));
    page.addEventListener("keydown", (event) => this.#type(event));
    page.documentElement.addEventListener("mouseleave", () => {
      this.#point = null;
      if (!this.#wasMovedByKey) this.#aim(null);
    });
    for (const type of ["click", "auxclick", "dragstart", "submit"]) {
      page.addEventListener(type, (event) => event.preventDefault());
    }
  }

  /** @param {Element | null} element */
  #aim(element, byKey = false) {
    this.#element = element;
    this.#wasMovedByKey = byKey;
    if (!byKey) this.#trail = [];
    this.#listener.aim(element, byKey);
  }

  /** @param {MouseEvent} event */
  #follow(event) {
    if (this.#wasMovedByKey && isNear(event, this.#point)) return;
    this.#point = { x: event.x, y: event.y };
    this.#aim(elementSeenAt(this.#copy, this.#point));
  }

  /** @param {MouseEvent} event */
  #press(event) {
    const target = /** @type {Element} */ (event.target);
    const isOnScrollBar = target.clientWidth > 0 && event.offsetX > target.clientWidth + target.clientLeft;
    const scrolls = target.scrollHeight > target.clientHeight;
    this.#pressedAt = event.button === 0 && !(isOnScrollBar && scrolls) ? { x: event.x, y: event.y } : null;
    if (target.closest("select, input, textarea")) event.preventDefault();
  }

  /** @param {MouseEvent} event */
  #release(event) {
    if (!this.#pressedAt) return;
    const isClick = isNear(event, this.#pressedAt);
    this.#pressedAt = null;
    const selection = this.#copy.document.getSelection();
    // A double click selects a word.
    const selects = (!isClick || event.detail > 1) && selection?.rangeCount;
    const selected = selects ? placeOfSelection(selection.getRangeAt(0)) : null;
    selection?.removeAllRanges();
    this.#follow(event);
    if (selected) this.#listener.pick(selected.element, selected.place, this.#stack());
    else this.#pick();
  }

  #pick() {
    if (this.#element) this.#listener.pick(this.#element, { start: startOf(this.#element) }, this.#stack());
  }

  /** All under the pointer, if the element that is aimed at is among them. */
  #stack() {
    const stack = this.#point ? elementsAt(this.#copy, this.#point) : [];
    return this.#element && stack.includes(this.#element) ? stack : [];
  }

  /** @param {KeyboardEvent} event */
  #type(event) {
    const isPlain = !(event.ctrlKey || event.metaKey || event.altKey);
    const key = event.key.toLowerCase();
    if (isPlain && (key.startsWith("arrow") || key === "u")) {
      const next = this.#element ? this.#step(this.#element, key) : firstInView(this.#copy);
      if (next) this.#aim(next, true);
    } else if (isPlain && key === "enter") {
      this.#pick();
    } else if (isPlain && key === "h") {
      if (event.shiftKey) this.#listener.restore();
      else if (this.#element) this.#listener.hide(this.#element);
      this.#aim(this.#point && elementSeenAt(this.#copy, this.#point));
    } else {
      if (key === "escape") this.#aim(null);
      this.#listener.otherKey(event);
      return;
    }
    event.preventDefault();
  }

  /**
   * @param {Element} element
   * @param {string} key
   */
  #step(element, key) {
    if (key === "arrowup") {
      const parent = parentOf(element);
      if (parent) this.#trail.push(element);
      return parent;
    }
    if (key === "arrowdown") return this.#trail.pop() ?? childrenOf(element)[0];
    this.#trail = [];
    if (key !== "u") return siblingOf(element, key === "arrowright" ? 1 : -1);
    const stack = this.#stack();
    return stack[(stack.indexOf(element) + 1) % stack.length];
  }
}

/**
 * @param {Point} point
 * @param {Point | null} other
 */
function isNear(point, other) {
  return other !== null && Math.hypot(point.x - other.x, point.y - other.y) <= TREMBLE;
}
