/**
 * Paints the fields' matches, the rows and the near misses on a copy.
 *
 * Text gets a CSS highlight and an element gets an outline, so nothing on the page moves.
 */

/** @import { Copy } from "./copy.js" */
/** @import { Marks, Place } from "./types.js" */

import { rangeOf } from "./letters.js";

export class MarkPainter {
  #copy;
  #sheet;
  #css = "";
  /** @type {Marks} */
  #marks = { fields: [] };
  /** @type {Map<Element, string>} The value of each outlined element's "data-picker-mark". */
  #outlined = new Map();

  /** @param {Copy} copy */
  constructor(copy) {
    this.#copy = copy;
    this.#sheet = copy.addSheet();
  }

  /**
   * @param {Marks} marks
   * @param {string | null} emphasised
   */
  paint(marks, emphasised) {
    const { CSS, Highlight, StaticRange } = this.#copy.window;
    this.#marks = marks;
    /** @type {Map<Element, string>} */
    const outlined = new Map();
    for (const { element } of this.#found(marks.rows)) outlined.set(element, "row");
    for (const { element } of this.#found(marks.misses)) outlined.set(element, "miss");
    CSS.highlights?.clear();
    marks.fields.forEach((field, number) => {
      const highlight = Highlight ? new Highlight() : null;
      for (const { element, place } of this.#found(field.places)) {
        if (!highlight || place.attribute || !element.textContent?.trim()) {
          outlined.set(element, String(number));
          continue;
        }
        const end = element.childNodes.length;
        const whole = { startContainer: element, startOffset: 0, endContainer: element, endOffset: end };
        highlight.add(new StaticRange(rangeOf(element, place) ?? whole));
      }
      if (highlight) CSS.highlights.set(`picker-${number}`, highlight);
    });
    this.#outline(outlined);
    this.emphasise(emphasised);
  }

  /**
   * Dims the marks of all fields but one, or of none.
   * @param {string | null} name
   */
  emphasise(name) {
    const rules = this.#marks.fields.map((field, number) => {
      const strength = name === null ? 1 : name === field.name ? 1.5 : 0.25;
      /** @param {number} percent */
      const tint = (percent) =>
        `color-mix(in srgb, ${field.colour} ${Math.min(100, percent * strength)}%, transparent)`;
      return `
        ::highlight(picker-${number}) {
          background-color: ${tint(30)};
          text-decoration: underline 2px ${tint(100)};
        }
        [data-picker-mark="${number}"] { outline: 2px solid ${tint(100)} !important; }`;
    });
    const css = `@layer picker { ${rules.join("")} }`;
    // A new sheet makes the browser restyle the whole page.
    if (css !== this.#css) this.#sheet.replaceSync(css);
    this.#css = css;
  }

  /**
   * The marks on an element or around it.
   * @param {Element} target
   */
  marksAt(target) {
    return this.#marks.fields.flatMap(({ name, places }) => {
      const place = places.findLast((each) => this.#copy.elementAt(each)?.contains(target));
      return place ? [{ name, place }] : [];
    });
  }

  /** @param {Place[]} [places] */
  *#found(places = []) {
    for (const place of places) {
      const element = this.#copy.elementAt(place);
      if (element) yield { element, place };
    }
  }

  /** @param {Map<Element, string>} outlined */
  #outline(outlined) {
    for (const element of this.#outlined.keys()) {
      if (!outlined.has(element)) element.removeAttribute("data-picker-mark");
    }
    for (const [element, kind] of outlined) {
      if (this.#outlined.get(element) !== kind) element.setAttribute("data-picker-mark", kind);
    }
    this.#outlined = outlined;
  }
}
