/** Loads a copy into a sandboxed frame. */

import { Copy } from "./copy.js";

// After so many milliseconds, a page is shown without the style sheets that have not come.
const PATIENCE = 10_000;

/** @type {string | undefined} */
let copyStyles;

/** @param {string} url */
export function newFrame(url) {
  const frame = document.createElement("iframe");
  frame.title = "The page";
  // The stage can reach into the page, while the page can run no script, send no form and open no window.
  frame.sandbox.add("allow-same-origin");
  frame.src = url;
  return frame;
}

/**
 * Waits for the frame's markup and styles, but not for its pictures. Null if the frame is removed first.
 * @param {HTMLIFrameElement} frame
 */
export async function copyIn(frame) {
  let hasLoaded = false;
  frame.addEventListener("load", () => {
    hasLoaded = true;
  });
  copyStyles ??= await fetchStyles();
  const deadline = performance.now() + PATIENCE;
  while (frame.isConnected) {
    const page = frame.contentDocument;
    if (page?.documentElement?.hasAttribute("data-picker-copy")) {
      const lateSheets = [...page.querySelectorAll("link")].filter((link) => !link.sheet);
      if (hasLoaded || (page.readyState !== "loading" && !lateSheets.length)) return prepared(page);
      if (performance.now() > deadline) for (const link of lateSheets) link.remove();
    } else if (hasLoaded) {
      throw new Error("The page could not be shown. Check that the picker is still running, and reload.");
    }
    await new Promise((resolve) => setTimeout(resolve, 25));
  }
  return null;
}

async function fetchStyles() {
  const response = await fetch(new URL("copy.css", import.meta.url));
  return response.text();
}

/** @param {Document} page */
function prepared(page) {
  // Some browsers call no listener in a frame whose scripts are off, not even the stage's.
  let isHeard = false;
  page.addEventListener("picker-test", () => {
    isHeard = true;
  });
  page.dispatchEvent(new Event("picker-test"));
  if (!isHeard) {
    throw new Error("This browser hides clicks on the page. Open the picker in Chrome or Firefox.");
  }
  const copy = new Copy(page);
  copy.addSheet(copyStyles);
  // Nearly every site's style sheet changes the body's margin. A saved page has often lost that sheet.
  const isUnstyled = copy.styleOf(page.body).margin === "8px";
  page.documentElement.toggleAttribute("data-picker-unstyled", isUnstyled);
  return copy;
}
