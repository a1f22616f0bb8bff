/** Shows content that a page hides until a script runs. copy.css does the showing. */

/** @import { Copy } from "./copy.js" */

import { PICKABLE } from "./copy.js";
import { textOf } from "./letters.js";

const SHOWN = "data-picker-shown";
const NEVER_SHOWN = "option, optgroup, datalist, source, svg *, [data-picker-hidden]";

export class HiddenContent {
  #copy;
  /** @type {Element[]} Those that were shown at the user's wish, and can be hidden again. */
  #shown = [];

  /** @param {Copy} copy */
  constructor(copy) {
    this.#copy = copy;
  }

  get isShown() {
    return this.#shown.length > 0;
  }

  /** Shows what a script would have shown unasked: the page itself, and parts of it that fade in. */
  finishLoading() {
    const { body, documentElement } = this.#copy.document;
    for (const root of [documentElement, body]) this.#show([root]);
    const elements = this.#withContent();
    // A page with next to nothing to see waits for its script in the box that has most of its text.
    const pageLength = textOf(body).length;
    if (body.innerText.trim().length < Math.min(200, pageLength / 10)) {
      const hidden = elements.filter((element) => this.#waysOf(element));
      this.#show(hidden.filter((element) => textOf(element).length > pageLength / 2));
    }
    this.#show(elements.filter((element) => this.#fadesIn(element)));
    for (const fallback of body.querySelectorAll("noscript")) {
      const repeatsPicture = fallback.parentElement?.querySelector(":scope > img, :scope > picture");
      const isRepeat = repeatsPicture?.checkVisibility() && !textOf(fallback);
      if (isRepeat) fallback.setAttribute("data-picker-repeat", "");
    }
  }

  /** Shows closed tabs, menus, folded text and the like. */
  showAll() {
    this.#showForNow(this.#withContent());
  }

  /**
   * Shows one element, with all that hides it.
   * @param {Element} element
   */
  uncover(element) {
    const around = [];
    for (let outer = element; outer.parentElement; outer = outer.parentElement) around.push(outer);
    if (!element.closest("head")) this.#showForNow(around.filter((outer) => !outer.matches(NEVER_SHOWN)));
  }

  hideAgain() {
    for (const element of this.#shown) {
      if (element.getAttribute(SHOWN)?.includes("closed")) element.removeAttribute("open");
      element.removeAttribute(SHOWN);
    }
    this.#shown = [];
  }

  /** @param {Element[]} elements */
  #showForNow(elements) {
    this.#shown = this.#shown.concat(this.#show(elements, "asked"));
  }

  /**
   * Shows those of the elements that hide themselves, and returns them.
   * @param {Element[]} elements
   */
  #show(elements, reason = "loaded") {
    // All are measured before any is changed, or the page would be laid out again for each.
    const measured = elements.map((element) => ({ element, ways: this.#waysOf(element) }));
    const hidden = measured.filter(({ ways }) => ways);
    for (const { element, ways } of hidden) {
      element.setAttribute(SHOWN, `${reason} ${ways}`);
      if (ways.includes("closed")) element.setAttribute("open", "");
    }
    return hidden.map(({ element }) => element);
  }

  #withContent() {
    return [...this.#copy.document.body.querySelectorAll(PICKABLE)].filter((element) => {
      const hasContent = element.matches("img, :has(img)") || /\S/.test(element.textContent ?? "");
      return hasContent && !element.matches(NEVER_SHOWN);
    });
  }

  /**
   * A see-through part that takes up room is waiting to fade in. One that floats is a menu or a tip.
   * @param {Element} element
   */
  #fadesIn(element) {
    if (!element.checkVisibility()) return false;
    const { opacity, position, visibility } = this.#copy.styleOf(element);
    const isInFlow = position === "static" || position === "relative";
    const isLatePicture = element.matches("img:is([data-src], [data-srcset], [data-lazy-src])");
    return opacity === "0" && visibility === "visible" && (isInFlow || isLatePicture);
  }

  /**
   * How an element hides itself, in the words of copy.css. Empty if it does not.
   * @param {Element} element
   */
  #waysOf(element) {
    const style = this.#copy.styleOf(element);
    const parent = element.parentElement;
    const ways = [];
    if (style.display === "none") ways.push("display");
    if (style.opacity === "0") ways.push("opacity");
    if (style.visibility !== "visible" && (!parent || this.#copy.styleOf(parent).visibility === "visible")) {
      ways.push("visibility");
    }
    if (style.overflowY === "hidden" && [style.maxHeight, style.height].includes("0px")) {
      // A box that gets its height from its padding keeps a picture's shape, and hides nothing.
      if (element.clientHeight === 0) ways.push("height");
    }
    if (element.matches("details:not([open])")) ways.push("closed");
    return ways.join(" ");
  }
}
