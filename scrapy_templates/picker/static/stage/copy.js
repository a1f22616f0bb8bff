/** A loaded copy of a page, whose elements are known by their offsets. */

/** @import { Place } from "./types.js" */

const START = "data-picker-start";
export const PICKABLE = `[${START}]`;

export class Copy {
  /** @type {Map<number, Element>} */
  #elements = new Map();

  /** @param {Document} document */
  constructor(document) {
    this.document = document;
    this.window = /** @type {Window & typeof globalThis} */ (document.defaultView);
    openTemplates(document);
    for (const element of document.querySelectorAll(PICKABLE)) {
      // A browser repeats an unclosed <b> or <a> in later blocks. The first one with content counts.
      const start = startOf(element);
      if (!this.#elements.get(start)?.hasChildNodes()) this.#elements.set(start, element);
    }
  }

  /** @param {Place} place */
  elementAt(place) {
    return place.path ? null : (this.#elements.get(place.start) ?? null);
  }

  /** @param {Element} element */
  styleOf(element) {
    return this.window.getComputedStyle(element);
  }

  /** Adds a style sheet that no selector of the page can see. */
  addSheet(css = "") {
    const sheet = new this.window.CSSStyleSheet();
    sheet.replaceSync(css);
    this.document.adoptedStyleSheets.push(sheet);
    return sheet;
  }
}

/**
 * Makes the content of each <template> its children, so that it can be shown like other hidden content.
 * @param {Document | DocumentFragment} root
 */
function openTemplates(root) {
  for (const template of root.querySelectorAll("template")) {
    if (!template.content?.hasChildNodes()) continue;
    openTemplates(template.content);
    for (const style of template.content.querySelectorAll("style, link")) style.remove();
    template.append(template.content);
  }
}

/** @param {Element} element */
export function startOf(element) {
  return Number(element.getAttribute(START));
}

/**
 * The element at or around a node that the page's text has a tag for. A browser adds others, such as <tbody>.
 * @param {Node | null} node
 */
export function pickableAround(node) {
  const element = node?.nodeType === Node.ELEMENT_NODE ? /** @type {Element} */ (node) : node?.parentElement;
  return element?.closest(PICKABLE) ?? null;
}

/**
 * An element's name as the page wrote it.
 * @param {Element} element
 */
function tagOf(element) {
  return element.getAttribute("data-picker-xml") ?? element.localName.replace(/^x-/, "");
}

/**
 * A short name such as "span.price".
 * @param {Element} element
 */
export function labelOf(element) {
  const [firstClass] = element.classList;
  const detail = firstClass ? `.${firstClass}` : element.id && `#${element.id}`;
  return tagOf(element) + (detail.length > 28 ? `${detail.slice(0, 27)}…` : detail);
}

/**
 * Where an element is drawn. One with no box of its own is where its content is.
 * @param {Element | Range} target
 */
export function boxOf(target) {
  const box = target.getBoundingClientRect();
  if ((box.width && box.height) || !("ownerDocument" in target)) return box;
  const content = target.ownerDocument.createRange();
  content.selectNodeContents(target);
  return content.getBoundingClientRect();
}

/** @param {Element} element */
export function isDrawn(element) {
  const box = boxOf(element);
  return box.width > 0 && box.height > 0;
}
