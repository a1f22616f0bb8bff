/** Colours a template's text. It only has to look right: the session does the parsing. */

/** @import { Field } from "../types.js" */

import { colourOf } from "../colours.js";
import { element } from "../widgets/dom.js";

/** A longer template is shown plain, so that typing stays quick. */
const LONGEST_COLOURED = 30_000;

/** Each group's name is also a class in editor.css. */
const TOKENS = new RegExp(
  [
    /(?<comment><!--[^]*?(?:-->|$))/,
    /(?<escape>\\\$|\\\.\.\.)/,
    /(?<capture>\$\{[^{}\n]*\}|\$<\w[^<>\n]*>)/,
    /(?<group><\/?(?:optional|repeat|anywhere|each|split)\s*\/?>|\.\.\.\*?)/,
    /(?<tag><\/?\\?[a-z][\w:.-]*|\/?>)/,
    /(?<string>"(?:[^"\n$]|\$(?![{<]))*"(?=[\s>/:,}\]]|$))/,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "gi",
);

/**
 * @param {string} text
 * @param {Field[]} fields
 * @returns {DocumentFragment}
 */
export function highlight(text, fields) {
  const coloured = new DocumentFragment();
  let end = 0;
  for (const match of text.length > LONGEST_COLOURED ? [] : text.matchAll(TOKENS)) {
    const kind = Object.entries(match.groups ?? {}).find(([, found]) => found)?.[0];
    const token = element("span", { class: kind }, match[0]);
    if (kind === "capture") {
      const name = match[0].match(/[\p{L}\p{N}_.-]+/u)?.[0];
      const field = fields.find((known) => known.name === name);
      if (field) token.style.setProperty("--field", colourOf(field));
    }
    coloured.append(text.slice(end, match.index), token);
    end = match.index + match[0].length;
  }
  coloured.append(text.slice(end));
  return coloured;
}
