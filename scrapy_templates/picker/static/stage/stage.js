/** The stage shows the copy of a page, with marks, and turns what the user does there into places. */

/** @import { Copy } from "./copy.js" */
/** @import { Marks, Picked, Place } from "./types.js" */

import { Controls } from "./controls.js";
import { boxOf, isDrawn, labelOf, startOf } from "./copy.js";
import { Cursor } from "./cursor.js";
import { copyIn, newFrame } from "./frame.js";
import { HiddenContent } from "./hidden.js";
import { rangeOf, textOf } from "./letters.js";
import { MarkPainter } from "./marks.js";
import { Outline } from "./outline.js";
import { Overlays } from "./overlays.js";
import { loadPicturesInView } from "./pictures.js";

const LONGEST_SPOKEN_TEXT = 200;

/**
 * A copy, with all that the stage keeps about it.
 * @typedef {{copy: Copy, painter: MarkPainter, overlays: Overlays, hidden: HiddenContent}} Shown
 */

/** Sends "pick" events, whose detail is a `Picked`. */
export class Stage extends EventTarget {
  #controls;
  #outlines;
  #url = "";
  #loading = Promise.resolve();
  /** @type {HTMLIFrameElement | null} */
  #frame = null;
  /** @type {Shown | null} */
  #shown = null;
  /** @type {Marks} */
  #marks = { fields: [] };
  /** @type {string | null} */
  #emphasised = null;
  /** @type {Map<string, number>} How far down each copy was scrolled. */
  #scrolled = new Map();

  /** @param {HTMLElement} container */
  constructor(container) {
    super();
    this.#controls = new Controls(container);
    const { view, overlaysButton, hiddenButton } = this.#controls;
    this.#outlines = {
      held: new Outline(view, "stage-held"),
      aim: new Outline(view, "stage-aim"),
      flash: new Outline(view, "stage-flash"),
    };
    overlaysButton.addEventListener("click", () =>
      this.#change(({ overlays }) => (overlays.count ? overlays.restore() : overlays.hideAll())),
    );
    hiddenButton.addEventListener("click", () =>
      this.#change(({ hidden }) => (hidden.isShown ? hidden.hideAgain() : hidden.showAll())),
    );
    new ResizeObserver(() => this.#moveOutlines()).observe(view);
  }

  /**
   * Shows the copy at a URL, with no marks. Nothing changes if it is shown already.
   * @param {string} url
   */
  show(url) {
    if (url !== this.#url) {
      if (this.#url) this.#marks = { fields: [] };
      if (this.#shown) this.#scrolled.set(this.#url, this.#shown.copy.window.scrollY);
      this.#url = url;
      this.#loading = this.#load(url);
    }
    return this.#loading;
  }

  /**
   * Replaces all marks.
   * @param {Marks} marks
   */
  mark(marks) {
    this.#marks = marks;
    this.#shown?.painter.paint(marks, this.#emphasised);
  }

  /**
   * Dims the marks of all fields but one, or with null of none.
   * @param {string | null} name
   */
  emphasise(name) {
    this.#emphasised = name;
    this.#shown?.painter.emphasise(name);
  }

  /**
   * Uncovers a place, scrolls to it and flashes it. Returns whether the copy can show it.
   * @param {Place} place
   */
  reveal(place) {
    const element = this.#shown?.copy.elementAt(place);
    if (!element) return false;
    this.#change(({ overlays, hidden }) => {
      overlays.restore(element);
      hidden.uncover(element);
    });
    if (!isDrawn(element)) return false;
    const target = rangeOf(element, place) ?? element;
    this.#scrollTo(element, target);
    this.#outlines.flash.flash(target);
    return true;
  }

  /**
   * Outlines a place as if the pointer were on it, and scrolls to it if it is out of view.
   * @param {Place | null} place
   */
  point(place) {
    const element = place && this.#shown?.copy.elementAt(place);
    const target = element ? (rangeOf(element, place) ?? element) : null;
    if (element && target && isDrawn(element) && !this.#isInView(target)) this.#scrollTo(element, target);
    this.#outlines.aim.show(target);
  }

  /**
   * Keeps an outline on a place, wherever the pointer goes.
   * @param {Place | null} place
   */
  hold(place) {
    const element = place && this.#shown?.copy.elementAt(place);
    this.#outlines.held.show(element ? (rangeOf(element, place) ?? element) : null);
  }

  /**
   * Hides the element at a place, or the whole banner that it is in. The bar's button brings it back.
   * @param {Place} place
   */
  hide(place) {
    const element = this.#shown?.copy.elementAt(place);
    if (element) this.#change(({ overlays }) => overlays.hide(overlays.bannerAround(element)));
  }

  /** Gives the keyboard to the page. */
  focus() {
    this.#frame?.contentWindow?.focus();
  }

  /** @param {string} url */
  async #load(url) {
    const { view, styled } = this.#controls;
    this.#shown = null;
    for (const outline of Object.values(this.#outlines)) outline.show(null);
    // A new frame, because a new address in the old one would add to the browser's history.
    this.#frame?.remove();
    const frame = newFrame(url);
    this.#frame = frame;
    view.ariaBusy = "true";
    view.prepend(frame);
    try {
      const [copy] = await Promise.all([copyIn(frame), styled]);
      if (copy && frame === this.#frame) this.#adopt(copy, frame);
    } catch (error) {
      if (frame === this.#frame) this.#url = "";
      throw error;
    } finally {
      if (frame === this.#frame) view.ariaBusy = "false";
    }
  }

  /**
   * @param {Copy} copy
   * @param {HTMLIFrameElement} frame
   */
  #adopt(copy, frame) {
    const painter = new MarkPainter(copy);
    this.#shown = { copy, painter, overlays: new Overlays(copy), hidden: new HiddenContent(copy) };
    this.#change(({ overlays, hidden }) => {
      hidden.finishLoading();
      overlays.hideAll();
    });
    copy.window.scrollTo(0, this.#scrolled.get(this.#url) ?? 0);
    painter.paint(this.#marks, this.#emphasised);
    loadPicturesInView(copy);
    new Cursor(copy, {
      aim: (element, byKey) => this.#aim(element, byKey),
      pick: (element, place, stack) => this.#pick(element, place, stack),
      hide: (element) => this.hide({ start: startOf(element) }),
      restore: () => this.#change(({ overlays }) => overlays.restore()),
      otherKey: (event) => {
        if (!frame.dispatchEvent(new KeyboardEvent("keydown", event))) event.preventDefault();
      },
    });
    copy.document.addEventListener("scroll", () => this.#moveOutlines(), { capture: true });
    // A picture that arrives may move what is under it.
    copy.document.addEventListener("load", () => this.#moveOutlines(), { capture: true });
  }

  /**
   * Changes what the copy hides or shows.
   * @param {(shown: Shown) => void} change
   */
  #change(change) {
    if (!this.#shown) return;
    change(this.#shown);
    const { overlays, hidden } = this.#shown;
    this.#controls.update(overlays, hidden.isShown);
    this.#moveOutlines();
  }

  #moveOutlines() {
    for (const outline of Object.values(this.#outlines)) outline.follow();
  }

  /**
   * @param {Element | null} element
   * @param {boolean} byKey
   */
  #aim(element, byKey) {
    if (!element) return this.#outlines.aim.show(null);
    const fields = this.#shown?.painter.marksAt(element).map((mark) => mark.name) ?? [];
    const label = [labelOf(element), ...fields].join(" · ");
    if (byKey) {
      const box = boxOf(element);
      if (box.bottom < 0 || box.top > this.#controls.view.clientHeight) this.#scrollTo(element, element);
      this.#controls.say(`${label}: ${textOf(element).slice(0, LONGEST_SPOKEN_TEXT)}`);
    } else if (!document.activeElement?.closest("input, textarea, select, dialog, [role=dialog]")) {
      // The keys work on what the pointer is over, unless the user is in the middle of something else.
      if (document.hasFocus() && document.activeElement !== this.#frame) this.focus();
    }
    this.#outlines.aim.show(element, label);
  }

  /**
   * @param {Element} element
   * @param {Place} place
   * @param {Element[]} stack
   */
  #pick(element, place, stack) {
    if (!this.#shown) return;
    const link = element.closest("a[href]") ?? stack.find((other) => other.matches("a[href]"));
    const { left, top, right, bottom } = boxOf(rangeOf(element, place) ?? element);
    const view = this.#controls.view.getBoundingClientRect();
    /** @type {Picked} */
    const detail = {
      place,
      link: link ? { start: startOf(link), attribute: "href" } : null,
      marked: this.#shown.painter.marksAt(element),
      box: {
        left: view.left + Math.max(left, 0),
        top: view.top + Math.max(top, 0),
        right: view.left + Math.min(right, view.width),
        bottom: view.top + Math.min(bottom, view.height),
      },
    };
    this.dispatchEvent(new CustomEvent("pick", { detail }));
  }

  /** @param {Element | Range} target */
  #isInView(target) {
    const { left, top, bottom } = boxOf(target);
    const { clientWidth, clientHeight } = this.#controls.view;
    return top >= 0 && bottom <= clientHeight && left >= 0 && left < clientWidth;
  }

  /**
   * @param {Element} element
   * @param {Element | Range} target The element, or a part of its text.
   */
  #scrollTo(element, target) {
    const { clientHeight } = this.#controls.view;
    element.scrollIntoView({ block: boxOf(element).height > clientHeight ? "start" : "center" });
    if (target !== element && !this.#isInView(target)) {
      this.#shown?.copy.window.scrollBy(0, boxOf(target).top - clientHeight / 2);
    }
  }
}
