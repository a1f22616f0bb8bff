/** The line between two panels, which is dragged or moved with the arrow keys. */

const KEY_STEP = 3;
/** @type {Record<string, number | undefined>} */
const KEY_DIRECTIONS = { ArrowLeft: 1, ArrowUp: 1, ArrowRight: -1, ArrowDown: -1 };

/**
 * Lets a separator set the share of its parent, in percent, that the panel after it takes.
 * @param {HTMLElement} separator
 */
export function makeSplitter(separator) {
  const parent = /** @type {HTMLElement} */ (separator.parentElement);
  const isVertical = separator.getAttribute("aria-orientation") === "vertical";

  /** @param {number} wanted */
  function resize(wanted) {
    const share = Math.min(Math.max(wanted, Number(separator.ariaValueMin)), Number(separator.ariaValueMax));
    separator.ariaValueNow = share.toFixed(1);
    parent.style.setProperty("--share", `${share}%`);
  }

  separator.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    separator.setPointerCapture(event.pointerId);
  });
  separator.addEventListener("pointermove", (event) => {
    if (!separator.hasPointerCapture(event.pointerId)) return;
    const box = parent.getBoundingClientRect();
    const part = isVertical ? (box.right - event.clientX) / box.width : (box.bottom - event.clientY) / box.height;
    resize(100 * part);
  });
  separator.addEventListener("keydown", (event) => {
    const direction = KEY_DIRECTIONS[event.key];
    if (direction) resize(Number(separator.ariaValueNow) + direction * KEY_STEP);
  });
  resize(Number(separator.ariaValueNow));
}
