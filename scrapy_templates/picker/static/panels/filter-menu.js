/** The menu at the end of a filter's box. A datalist alone would offer only what fits the text in the box. */

import { byId, element, icon } from "../widgets/dom.js";

/**
 * A menu that fills the box as if the user had typed.
 * @param {HTMLInputElement} box
 */
export function filterMenu(box) {
  const menu = element("select", { "aria-hidden": "true", tabindex: -1, title: "Choose a filter" });
  menu.addEventListener("pointerdown", () => {
    const filters = [...byId("filters", HTMLDataListElement).options].map((option) => new Option(option.value));
    menu.replaceChildren(new Option("text", ""), ...filters);
    menu.value = box.value;
  });
  menu.addEventListener("change", () => {
    box.value = menu.value;
    box.focus();
    box.dispatchEvent(new Event("change"));
  });
  return element("span", { class: "filter-menu" }, icon("chevron"), menu);
}
