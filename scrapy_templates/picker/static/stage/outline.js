/** A box drawn over an element or a part of a text. It is outside the frame, so the page cannot style it. */

import { part } from "./controls.js";
import { boxOf } from "./copy.js";

const GAP = 2;

export class Outline {
  /** @type {Element | Range | null} */
  #target = null;
  #view;
  #box;
  #label;

  /**
   * @param {HTMLElement} view The element that the frame fills.
   * @param {string} className
   */
  constructor(view, className) {
    this.#view = view;
    this.#box = part(view, "div", `stage-outline ${className}`);
    this.#label = part(view, "div", "stage-label");
    this.follow();
  }

  /** @param {Element | Range | null} target */
  show(target, label = "") {
    this.#target = target;
    this.#label.textContent = label;
    this.follow();
  }

  /** @param {Element | Range} target */
  flash(target) {
    this.show(target);
    this.#box.animate({ opacity: [1, 0.4, 1, 1, 0] }, 1600);
  }

  /** Moves to where its target is now. */
  follow() {
    const box = this.#target && boxOf(this.#target);
    const { clientWidth, clientHeight } = this.#view;
    const isInView = box && box.width + box.height > 0 && box.bottom > 0 && box.top < clientHeight;
    this.#box.hidden = !isInView;
    this.#label.hidden = !(isInView && this.#label.textContent);
    if (!isInView) return;
    Object.assign(this.#box.style, {
      left: `${box.left - GAP}px`,
      top: `${box.top - GAP}px`,
      width: `${box.width + 2 * GAP}px`,
      height: `${box.height + 2 * GAP}px`,
    });
    const { offsetWidth, offsetHeight } = this.#label;
    const [above, below] = [box.top - GAP - offsetHeight, box.bottom + GAP];
    const top = above >= 0 ? above : below + offsetHeight <= clientHeight ? below : 0;
    const left = Math.max(0, Math.min(box.left - GAP, clientWidth - offsetWidth));
    Object.assign(this.#label.style, { left: `${left}px`, top: `${top}px` });
  }
}
