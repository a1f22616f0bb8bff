/**
 * Turns a part of an element's text into a place, and back.
 *
 * Both count letters, which are all characters but white space. The learner counts the same way.
 */

/** @import { Place } from "./types.js" */

import { pickableAround, startOf } from "./copy.js";

// White space as Python's str.split() knows it.
const SPACE = "\\p{White_Space}\\x1c-\\x1f";
const SPACES = new RegExp(`[${SPACE}]+`, "gu");
const WORDS = new RegExp(`[^${SPACE}]+`, "gu");

/** @param {string} text */
function lettersOf(text) {
  return text.replace(SPACES, "");
}

/**
 * The text nodes in an element, without those of style sheets.
 * @param {Element} element
 * @returns {Generator<Text>}
 */
function* textsIn(element) {
  const walker = element.ownerDocument.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const text = /** @type {Text} */ (walker.currentNode);
    if (text.parentElement?.localName !== "style") yield text;
  }
}

/** @param {Element} element */
export function textOf(element) {
  return Array.from(textsIn(element), (text) => text.data).join("").replace(SPACES, " ").trim();
}

/**
 * The range of a place's part of the text. Null if the place is no such part, or the element lacks it.
 * @param {Element} element
 * @param {Place} place
 */
export function rangeOf(element, place) {
  const part = lettersOf(place.text ?? "");
  if (!part || place.attribute) return null;
  const letters = lettersOf(textOf(element));
  let first = -1;
  for (let seen = 0; seen <= (place.occurrence ?? 0); seen++) {
    first = letters.indexOf(part, first + 1);
    if (first < 0) return null;
  }
  const last = first + part.length;
  const range = element.ownerDocument.createRange();
  let passed = 0;
  for (const text of textsIn(element)) {
    for (const word of text.data.matchAll(WORDS)) {
      const next = passed + word[0].length;
      if (passed <= first && first < next) range.setStart(text, word.index + first - passed);
      if (last <= next) {
        range.setEnd(text, word.index + last - passed);
        return range;
      }
      passed = next;
    }
  }
  return null;
}

/**
 * The place of a selection, in the innermost element that holds all its letters. Null if it has none.
 * @param {Range} range
 * @returns {{element: Element, place: Place} | null}
 */
export function placeOfSelection(range) {
  const around = pickableAround(range.commonAncestorContainer) ?? range.startContainer.ownerDocument?.body;
  if (!around) return null;
  const pieces = [];
  for (const node of textsIn(around)) {
    if (!range.intersectsNode(node)) continue;
    const from = node === range.startContainer ? range.startOffset : 0;
    const to = node === range.endContainer ? range.endOffset : node.length;
    pieces.push({ node, from, text: node.data.slice(from, to) });
  }
  const lettered = pieces.filter((piece) => lettersOf(piece.text));
  if (!lettered.length) return null;
  const [first, last] = [lettered[0], lettered[lettered.length - 1]];
  let element = pickableAround(first.node);
  while (element && !element.contains(last.node)) element = pickableAround(element.parentNode);
  if (!element) return null;

  const text = pieces.map((piece) => piece.text).join("").replace(SPACES, " ").trim();
  const [part, letters] = [lettersOf(text), lettersOf(textOf(element))];
  if (part === letters) return { element, place: { start: startOf(element) } };
  const before = lettersBefore(element, first.node) + lettersOf(first.node.data.slice(0, first.from)).length;
  let occurrence = 0;
  for (let at = letters.indexOf(part); at >= 0 && at < before; at = letters.indexOf(part, at + 1)) {
    occurrence++;
  }
  return { element, place: { start: startOf(element), text, occurrence } };
}

/**
 * @param {Element} element
 * @param {Text} node
 */
function lettersBefore(element, node) {
  let count = 0;
  for (const text of textsIn(element)) {
    if (text === node) break;
    count += lettersOf(text.data).length;
  }
  return count;
}
