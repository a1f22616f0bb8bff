/** Finds and builds elements. A string always becomes a text node, never markup. */

/** @typedef {Node | string | null | false} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */

const SVG = "http://www.w3.org/2000/svg";

/**
 * The element of index.html that has this id.
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`index.html has no ${type.name} with the id "${id}"`);
  return found;
}

/**
 * A new element. Attributes and children that are null or false are left out.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === null || value === undefined || value === false) continue;
    made.setAttribute(name, value === true ? "" : String(value));
  }
  made.append(...children.filter((child) => child !== null && child !== false));
  return made;
}

/**
 * @param {Attributes} attributes
 * @param {() => unknown} onClick
 * @param {Child[]} children
 */
export function button(attributes, onClick, ...children) {
  const made = element("button", { type: "button", ...attributes }, ...children);
  made.addEventListener("click", () => onClick());
  return made;
}

/**
 * One of the symbols at the top of index.html.
 * @param {string} name
 */
export function icon(name) {
  const picture = document.createElementNS(SVG, "svg");
  const use = document.createElementNS(SVG, "use");
  picture.setAttribute("class", "icon");
  picture.setAttribute("aria-hidden", "true");
  use.setAttribute("href", `#icon-${name}`);
  picture.append(use);
  return picture;
}

/**
 * A small button that shows only an icon.
 * @param {string} name
 * @param {string} label
 * @param {() => unknown} onClick
 */
export function iconButton(name, label, onClick) {
  return button({ class: "quiet square small", "aria-label": label, title: label }, onClick, icon(name));
}

/**
 * A dot in a field's colour.
 * @param {string} colour
 */
export function dot(colour) {
  const made = element("span", { class: "dot" });
  made.style.setProperty("--field", colour);
  return made;
}

/**
 * A URL on one line. Addresses differ at their ends, so it loses its start if there is no room.
 * @param {string} url
 */
export function address(url) {
  return element("div", { class: "clipped address", title: url }, element("bdi", {}, url));
}

/**
 * Replaces an element's children. If one of its controls had the focus, the new one in that position gets it.
 * @param {HTMLElement} parent
 * @param {Child[]} children
 */
export function refill(parent, children) {
  const controls = () => [...parent.querySelectorAll("button, input")];
  const position = controls().findIndex((control) => control === document.activeElement);
  parent.replaceChildren(...children.filter((child) => child !== null && child !== false));
  if (position < 0) return;
  const successor = controls()[position] ?? controls().at(-1);
  if (successor instanceof HTMLElement) successor.focus();
}

/**
 * Such as "1 record" or "1,200 records".
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * Gives a button of index.html its job, and returns it.
 * @param {string} id
 * @param {() => unknown} job
 */
export function onClick(id, job) {
  const found = byId(id, HTMLButtonElement);
  found.addEventListener("click", () => job());
  return found;
}

/**
 * Gives a form of index.html its job, and returns it.
 * @param {string} id
 * @param {() => unknown} job
 */
export function onSubmit(id, job) {
  const found = byId(id, HTMLFormElement);
  found.addEventListener("submit", (event) => {
    event.preventDefault();
    job();
  });
  return found;
}

/**
 * Hands a file to the browser as a download.
 * @param {File} file
 */
export function saveFile(file) {
  const url = URL.createObjectURL(file);
  element("a", { href: url, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
