/** Loads a copy's later pictures as they come near the view. */

/** @import { Copy } from "./copy.js" */

const WAITING = "img:is([data-picker-src], [data-picker-srcset]), picture:has([data-picker-srcset]) img";
// The rest wait here, so that those which the user scrolls past are never fetched.
const AT_ONCE = 6;

/** @param {Copy} copy */
export function loadPicturesInView(copy) {
  /** @type {Set<HTMLImageElement>} */
  const near = new Set();
  let loading = 0;

  function loadMore() {
    for (const picture of near) {
      if (loading >= AT_ONCE) return;
      near.delete(picture);
      observer.unobserve(picture);
      picture.closest("picture")?.querySelectorAll("source").forEach(giveAddresses);
      giveAddresses(picture);
      loading++;
      picture.decode().then(finish, finish);
    }
  }

  function finish() {
    loading--;
    loadMore();
  }

  const observer = new IntersectionObserver(
    (entries) => {
      for (const entry of entries) {
        const picture = /** @type {HTMLImageElement} */ (entry.target);
        if (entry.isIntersecting) near.add(picture);
        else near.delete(picture);
      }
      loadMore();
    },
    { root: copy.document, rootMargin: "100%" },
  );
  for (const picture of copy.document.querySelectorAll(WAITING)) observer.observe(picture);
}

/** @param {Element} element */
function giveAddresses(element) {
  for (const name of ["srcset", "src"]) {
    const address = element.getAttribute(`data-picker-${name}`);
    if (address) element.setAttribute(name, address);
  }
}
