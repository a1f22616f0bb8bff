/** The fields' colours. Each stands out on a white page, and in the light and the dark interface. */

const PALETTE = ["#3b76f0", "#e8710a", "#16a163", "#b052e0", "#e0407f", "#0c9fb5", "#b08c00", "#7a6ff0", "#6f9e1b", "#b5653f"];

export const NEXT_LINK_COLOUR = "#64748b";

/** @param {{color: number}} marked A field, or one of its marks. */
export function colourOf(marked) {
  return PALETTE[marked.color % PALETTE.length];
}
