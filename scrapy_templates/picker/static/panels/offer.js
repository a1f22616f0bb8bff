/** What a click offers: a new field, or a correction of one that exists. */

/** @import { Session } from "../session.js" */
/** @import { Field, Place, State } from "../types.js" */
/** @import { Click, Viewer } from "./viewer.js" */

import { colourOf, NEXT_LINK_COLOUR } from "../colours.js";
import { button, byId, dot, element, onClick, onSubmit, refill } from "../widgets/dom.js";
import { filterMenu } from "./filter-menu.js";

/**
 * @typedef {{kind: string, label: string, value: string, place: Place, name: string, filter: string, many: boolean}} Offer
 * @typedef {{offers: Offer[], fields: {field: string, place: Place}[], row: number | null, link: Place | null}} Offers
 */

/** Pixels between the dialog and the clicked element, or the window's edge. */
const GAP = 10;

export class OfferDialog {
  #dialog = byId("offer", HTMLDialogElement);
  #form = onSubmit("new-field", () => this.#addField());
  #name = byId("offer-name", HTMLInputElement);
  #filter = byId("offer-filter", HTMLInputElement);
  #many = byId("offer-many", HTMLInputElement);
  #error = byId("offer-error", HTMLElement);
  #hide = onClick("hide-element", () => {
    if (this.#click) this.viewer.stage.hide(this.#click.place);
    this.#close();
  });
  /** @type {Click | null} */
  #click = null;
  /** @type {Offer | null} */
  #chosen = null;

  /**
   * @param {Session} session
   * @param {Viewer} viewer
   */
  constructor(session, viewer) {
    this.session = session;
    this.viewer = viewer;
    this.#filter.after(filterMenu(this.#filter));
    // What is offered holds only for the state that it was made in.
    session.subscribe(() => this.#dialog.open && this.#close());
    onClick("close-offer", () => this.#close());
    document.addEventListener("keydown", (event) => {
      if (event.key === "Escape") this.#close();
    });
    document.addEventListener("pointerdown", (event) => {
      if (!event.composedPath().includes(this.#dialog)) this.#close();
    });
  }

  /** @param {Click} click */
  async open(click) {
    this.#close();
    this.#click = click;
    if (!click.place.path) this.viewer.stage.hold(click.place);
    const found = await this.#offersFor(click);
    const state = this.session.state;
    if (this.#click !== click) return;
    if (!found || !state) {
      this.#close();
      return;
    }
    const isMarked = this.#drawRejections(state, click, found);
    this.#drawValues(found.offers);
    this.#drawCorrections(state, click, found);
    byId("offer-title", HTMLElement).textContent = isMarked ? "Already picked" : "New field";
    this.#hide.hidden = Boolean(click.place.path);
    this.#error.textContent = "";
    this.#dialog.show();
    this.#position(click.box);
    if (found.offers.length > 0) {
      this.#name.focus();
      this.#name.select();
    }
  }

  #close() {
    const hadFocus = this.#dialog.contains(document.activeElement);
    this.#click = null;
    this.#dialog.close();
    this.viewer.stage.hold(null);
    if (hadFocus) this.viewer.focus();
  }

  /**
   * The element's offers, with that of a link that only covers it or lies under it.
   * @param {Click} click
   */
  async #offersFor(click) {
    /** @type {Offers | undefined} */
    const found = (await this.session.act("offers", { place: click.place })).result;
    const start = click.link?.start;
    if (found && start !== undefined && !found.offers.some((offer) => isLink(offer) && offer.place.start === start)) {
      const { result } = await this.session.request("offers", { place: { start } });
      found.offers.push(...(result?.offers ?? []).filter(isLink));
    }
    return found;
  }

  /** @param {Offer[]} offers */
  #drawValues(offers) {
    this.#form.hidden = offers.length === 0;
    byId("no-offer", HTMLElement).hidden = offers.length > 0;
    const choices = offers.map((offer, position) => {
      const radio = element("input", { type: "radio", name: "value", checked: position === 0 });
      radio.addEventListener("change", () => this.#choose(offer));
      const value = element("span", { class: "clipped muted", title: offer.value }, offer.value);
      return element("label", { class: "line" }, radio, element("b", { class: "clipped" }, offer.label), " ", value);
    });
    refill(byId("offer-values", HTMLElement), choices);
    this.#chosen = null;
    if (offers.length > 0) this.#choose(offers[0]);
  }

  /** @param {Offer} offer */
  #choose(offer) {
    const isNameTyped = this.#chosen !== null && this.#name.value !== this.#chosen.name;
    if (!isNameTyped) this.#name.value = offer.name;
    this.#filter.value = offer.filter;
    this.#many.checked = offer.many;
    this.#chosen = offer;
  }

  /**
   * Offers to reject each value that is read here, and returns whether there is one.
   * @param {State} state
   * @param {Click} click
   * @param {Offers} found
   */
  #drawRejections(state, click, found) {
    const buttons = [];
    for (const field of state.fields) {
      const mark = found.fields.find((read) => read.field === field.name) ?? click.marked?.find((read) => read.name === field.name);
      if (!mark) continue;
      const reject = () => this.#run("reject", { field: field.name, place: mark.place });
      const label = element("span", { class: "clipped" }, "Wrong ", element("b", {}, field.name));
      buttons.push(button({ class: "small" }, reject, dot(colourOf(field)), label));
    }
    refill(byId("rejections", HTMLElement), buttons);
    return buttons.length > 0;
  }

  /**
   * @param {State} state
   * @param {Click} click
   * @param {Offers} found
   */
  #drawCorrections(state, click, found) {
    /** @param {Field} field */
    const useAs = (field) => {
      // From the bare element, the session takes the same attribute as the field reads in other rows.
      const place = this.#chosen && this.#chosen !== found.offers[0] ? this.#chosen.place : click.place;
      return this.#run("pick", { field: field.name, place });
    };
    const uses = state.fields.map((field) => chip("Use as", field.name, colourOf(field), () => useAs(field)));
    const link = found.link ?? click.link;
    if (link && state.links.next && state.fields.length > 0) {
      uses.push(chip("Use as", "next page", NEXT_LINK_COLOUR, () => this.#run("set_next", { place: link })));
    }

    const isInRow = state.isList && found.row !== null;
    const hasNo = isInRow ? "This row has no" : "This page has no";
    const row = isInRow ? { row: found.row } : {};
    const absences = (state.isList && !isInRow ? [] : state.fields).map((field) =>
      chip(hasNo, field.name, colourOf(field), () => this.#run("has_none", { field: field.name, ...row })),
    );
    const rejectRow = () => this.#run("reject", { place: click.place });
    const canRejectRow = isInRow && !click.place.path;
    refill(byId("corrections", HTMLElement), [
      chipLine("Use as", uses),
      chipLine(hasNo, absences),
      chipLine("This row is", canRejectRow ? [button({ class: "small" }, rejectRow, "Not a record")] : []),
    ]);
  }

  #addField() {
    const name = this.#name.value.trim();
    if (this.session.state?.fields.some((field) => field.name === name)) {
      this.#fail(`There is already a field called ${name}. Choose another name, or press “${name}” after “Use as”.`);
      return;
    }
    this.#run("pick", { place: this.#chosen?.place, field: name, filter: this.#filter.value.trim(), many: this.#many.checked });
  }

  /**
   * Runs an action. Its new state closes the dialog, and a failure is shown in it.
   * @param {string} action
   * @param {object} values
   */
  async #run(action, values) {
    if (this.#dialog.ariaBusy === "true") return;
    this.#dialog.ariaBusy = "true";
    const { error } = await this.session.request(action, values, "Learning from your click…");
    this.#dialog.ariaBusy = "false";
    if (error) this.#fail(error);
  }

  /** @param {string} text */
  #fail(text) {
    if (this.#dialog.open && this.#click) {
      this.#error.textContent = text;
      this.#position(this.#click.box);
    } else {
      this.session.feedback.fail(text);
    }
  }

  /**
   * Puts the dialog below the clicked element or, failing that, above or beside it. The side panels stay clear.
   * @param {Click["box"]} box
   */
  #position(box) {
    const { width, height } = this.#dialog.getBoundingClientRect();
    const lastLeft = byId("views-area", HTMLElement).getBoundingClientRect().right - width - GAP;
    const lastTop = innerHeight - height - GAP;
    let left = box.left;
    let top = box.bottom + GAP;
    if (top > lastTop) top = box.top - GAP - height;
    if (top < GAP) {
      top = box.top;
      const fitsOnLeft = box.left - GAP - width >= GAP;
      left = box.right + GAP > lastLeft && fitsOnLeft ? box.left - GAP - width : box.right + GAP;
    }
    this.#dialog.style.left = `${Math.max(GAP, Math.min(left, lastLeft))}px`;
    this.#dialog.style.top = `${Math.max(GAP, Math.min(top, lastTop))}px`;
  }
}

/**
 * A button that ends a sentence, such as "price" after "Use as".
 * @param {string} opening
 * @param {string} name
 * @param {string} colour
 * @param {() => unknown} job
 */
function chip(opening, name, colour, job) {
  const label = element("span", { class: "clipped" }, name);
  return button({ class: "small", "aria-label": `${opening} ${name}` }, job, dot(colour), label);
}

/**
 * @param {string} opening
 * @param {HTMLElement[]} chips
 */
function chipLine(opening, chips) {
  const label = element("span", { class: "muted" }, opening);
  return chips.length > 0 && element("div", {}, label, element("div", { class: "line wrapping" }, ...chips));
}

/** @param {Offer} offer */
function isLink(offer) {
  return offer.kind === "link";
}
