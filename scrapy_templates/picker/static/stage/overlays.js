/** Gets banners, dialogs and scroll locks out of the way, and brings them back. copy.css does the hiding. */

/** @import { Copy } from "./copy.js" */

import { textOf } from "./letters.js";

const HIDDEN = "data-picker-hidden";
const UNLOCKED = "data-picker-unlocked";
const OVERLAY_NAME = /cookie|consent|gdpr|onetrust|didomi|modal|pop-?up|paywall|backdrop|preloader/i;
const DIALOG = "dialog, [role=dialog], [role=alertdialog], [aria-modal=true]";

export class Overlays {
  /** Whether the page has any that `hideAll` finds. */
  wereFound = false;
  #copy;
  /** @type {Set<Element>} */
  #hidden = new Set();

  /** @param {Copy} copy */
  constructor(copy) {
    this.#copy = copy;
  }

  /** How many elements are hidden. */
  get count() {
    return this.#hidden.size;
  }

  /** Hides all that lies over the page, and lets the page scroll. */
  hideAll() {
    const { body, documentElement } = this.#copy.document;
    const pageLength = textOf(body).length;
    const floating = [...body.querySelectorAll("*")].filter((element) => this.#floats(element));
    // One overlay may lie under another, so the topmost go first.
    for (let layer = 0; layer < 3; layer++) {
      const overlays = floating.filter((element) => this.#isOverlay(element, pageLength));
      for (const overlay of overlays) {
        this.wereFound = true;
        if (!overlay.closest(`[${HIDDEN}]`)) this.hide(overlay);
      }
    }
    for (const element of [documentElement, body, ...body.querySelectorAll(":scope > *, :scope > * > *")]) {
      const locks = this.#locksOf(element);
      if (locks) element.setAttribute(UNLOCKED, `${element.getAttribute(UNLOCKED) ?? ""} ${locks}`);
    }
  }

  /** @param {Element} element */
  hide(element) {
    element.setAttribute(HIDDEN, "");
    this.#hidden.add(element);
  }

  /**
   * Brings back all hidden elements, or those around one. The page still scrolls.
   * @param {Element} [inner]
   */
  restore(inner) {
    for (const element of this.#hidden) {
      if (inner && !element.contains(inner)) continue;
      element.removeAttribute(HIDDEN);
      this.#hidden.delete(element);
    }
  }

  /**
   * What to hide when the user asks to hide an element: the whole banner that it is a part of.
   * @param {Element} element
   */
  bannerAround(element) {
    const { body } = this.#copy.document;
    for (let outer = element; outer !== body && outer.parentElement; outer = outer.parentElement) {
      const isPinned = ["fixed", "sticky"].includes(this.#copy.styleOf(outer).position);
      if (isPinned && textOf(outer).length < textOf(body).length / 2) return outer;
    }
    return element;
  }

  /** @param {Element} element */
  #floats(element) {
    if (!element.checkVisibility()) return false;
    const { position, visibility } = this.#copy.styleOf(element);
    if (visibility !== "visible") return false;
    return position === "fixed" || (position === "absolute" && isNamed(element));
  }

  /**
   * A bar at the top and a column at the side are parts of the page, and so is a box with most of its text.
   * @param {Element} element
   * @param {number} pageLength
   */
  #isOverlay(element, pageLength) {
    const { innerWidth, innerHeight } = this.#copy.window;
    const box = element.getBoundingClientRect();
    const [left, right] = [Math.max(box.left, 0), Math.min(box.right, innerWidth)];
    const [top, bottom] = [Math.max(box.top, 0), Math.min(box.bottom, innerHeight)];
    if (right - left < 2 || bottom - top < 2 || element.querySelector("main, [role=main]")) return false;
    const middle = this.#copy.document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
    if (!element.contains(middle)) return false;
    if (isNamed(element)) return textOf(element).length < pageLength;
    const coversMiddle = left < innerWidth / 2 && right > innerWidth / 2 && bottom > innerHeight / 2;
    const isBackground = !(Number(this.#copy.styleOf(element).zIndex) > 0) && !textOf(element);
    return coversMiddle && !isBackground && textOf(element).length < pageLength / 2;
  }

  /**
   * How an element keeps the page from being scrolled or read, in the words of copy.css.
   * @param {Element} element
   */
  #locksOf(element) {
    const { body, documentElement } = this.#copy.document;
    const { innerHeight } = this.#copy.window;
    const style = this.#copy.styleOf(element);
    const isRoot = element === body || element === documentElement;
    if (!isRoot && element.clientHeight < innerHeight * 0.9) return "";
    const room = isRoot ? Math.min(innerHeight, element.clientHeight) : element.clientHeight;
    const isCut = ["hidden", "clip"].includes(style.overflowY) && element.scrollHeight > room + 1;
    const locks = [];
    if (isCut && room <= innerHeight) locks.push("scroll");
    if (isRoot && style.position === "fixed") locks.push("position");
    if (style.filter.includes("blur")) locks.push("blur");
    return locks.join(" ");
  }
}

/**
 * Whether an element says that it is a dialog or a banner.
 * @param {Element} element
 */
function isNamed(element) {
  return element.matches(DIALOG) || OVERLAY_NAME.test(`${element.id} ${element.getAttribute("class")}`);
}
