/** Works out which element the pointer or an arrow key means. */

/** @import { Copy } from "./copy.js" */
/** @import { Point } from "./types.js" */

import { isDrawn, PICKABLE, pickableAround } from "./copy.js";

const SHOWN_WHOLE = "img, svg, video, input, select, textarea";

/**
 * The elements at a point, the topmost first. A drawing counts as one element.
 * @param {Copy} copy
 * @param {Point} point
 */
export function elementsAt(copy, point) {
  /** @type {Set<Element>} */
  const found = new Set();
  for (const hit of copy.document.elementsFromPoint(point.x, point.y)) {
    const element = pickableAround(hit.closest("text, foreignObject") ? hit : (hit.closest("svg") ?? hit));
    if (element && !element.matches("html, body")) found.add(element);
  }
  return [...found];
}

/**
 * What the user sees at a point: the text or picture there, even under a transparent cover.
 * @param {Copy} copy
 * @param {Point} point
 * @returns {Element | null}
 */
export function elementSeenAt(copy, point) {
  const stack = elementsAt(copy, point).filter((element) => element.checkVisibility({ checkOpacity: true }));
  for (const element of stack) {
    if (element.matches(SHOWN_WHOLE) || hasTextAt(element, point)) return element;
    // A background that shows through starts with "rgba(".
    if (copy.styleOf(element).backgroundColor.startsWith("rgb(")) break;
  }
  // Text straight in the <body> has no other element.
  const body = copy.document.body;
  return stack[0] ?? (body.matches(PICKABLE) && hasTextAt(body, point) ? body : null);
}

/**
 * @param {Element} element
 * @param {Point} point
 */
function hasTextAt(element, { x, y }) {
  const range = element.ownerDocument.createRange();
  for (const node of element.childNodes) {
    if (node.nodeType !== Node.TEXT_NODE || !node.nodeValue?.trim()) continue;
    range.selectNodeContents(node);
    for (const line of range.getClientRects()) {
      if (line.left <= x && x <= line.right && line.top <= y && y <= line.bottom) return true;
    }
  }
  return false;
}

/** @param {Element} element */
export function parentOf(element) {
  const parent = pickableAround(element.parentNode);
  return parent?.localName === "html" ? null : parent;
}

/**
 * The children that can be seen and picked, through any that cannot be picked.
 * @param {Element} element
 * @returns {Element[]}
 */
export function childrenOf(element) {
  if (element.localName === "svg") return [];
  return [...element.children].flatMap((child) => {
    if (!child.matches(PICKABLE)) return childrenOf(child);
    return isDrawn(child) ? [child] : [];
  });
}

/**
 * @param {Element} element
 * @param {1 | -1} step
 * @returns {Element | null}
 */
export function siblingOf(element, step) {
  const siblings = childrenOf(parentOf(element) ?? element.ownerDocument.body);
  return siblings[siblings.indexOf(element) + step] ?? null;
}

/**
 * Where the keyboard starts: the element with the first text in view.
 * @param {Copy} copy
 */
export function firstInView(copy) {
  const walker = copy.document.createTreeWalker(copy.document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const element = walker.currentNode.nodeValue?.trim() ? pickableAround(walker.currentNode) : null;
    const box = element?.getBoundingClientRect();
    if (box && box.height > 1 && box.bottom > 0 && box.right > 0) return element;
  }
  return null;
}
