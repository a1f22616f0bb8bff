"""How the report, and the copy of each page in it, look."""

REPORT = """
* { box-sizing: border-box }
body { margin: 0; font: 14px/1.45 system-ui, sans-serif; color: #1c2430; background: #f3f5f8 }
header { padding: 12px 20px; color: #fff; background: #1c2430 }
h1 { display: inline; margin-right: 12px; font-size: 17px }
h2 { margin: 0; font-size: 15px; overflow-wrap: anywhere }
h3 { margin: 14px 0 6px; font-size: 11px; letter-spacing: .07em; text-transform: uppercase; color: #556070 }
section { display: grid; grid-template-columns: minmax(0, 5fr) minmax(0, 6fr); gap: 0 20px;
  padding: 14px 20px }
section + section { border-top: 1px solid #d3d9e2 }
h2 { grid-column: 1 / -1 }
h2 span { margin-left: 8px; padding: 2px 9px; border-radius: 10px; font-size: 12px; white-space: nowrap }
.good { color: #14532d; background: #d3f2dd }
.bad { color: #991b1b; background: #fde0e0 }
pre, .records, .data, iframe { margin: 0; border: 1px solid #d3d9e2; border-radius: 6px; background: #fff }
pre { max-height: 22em; padding: 8px 10px; overflow: auto; font: 12px/1.55 ui-monospace, monospace;
  white-space: pre-wrap; overflow-wrap: anywhere }
pre i { display: inline-block; width: 3em; font-style: normal; color: #6b7482; user-select: none }
.records { max-height: 60vh; overflow: auto }
table { width: 100%; border-collapse: collapse; font-size: 12px }
th, td { min-width: 5em; padding: 4px 8px; text-align: left; vertical-align: top; overflow-wrap: anywhere }
th { position: sticky; top: 0; background: #fff; white-space: nowrap }
td { border-top: 1px solid #e8ebf0 }
td i { color: #6b7482 }
mark { padding: 1px 3px; border-radius: 3px }
iframe { width: 100%; height: calc(100vh - 130px); min-height: 400px }
.data { max-height: calc(100vh - 130px); padding: 8px 10px; overflow: auto; overflow-wrap: anywhere;
  font: 12px/1.6 ui-monospace, monospace }
.data details > :not(summary) { margin-left: 14px }
.data div { padding-left: 13px }
.data summary { cursor: pointer }
.data span { color: #1d4ed8 }
.data i { color: #6b7482 }
.data em { padding: 1px 6px; font: bold 11px system-ui, sans-serif; color: #fff; background: #dc2626 }
.data [data-record], .data [data-miss] { margin-block: 3px; padding-inline: 4px; border: 2px solid #3b9c62 }
.data [data-miss] { border: 2px dashed #dc2626; background: #fff4f4 }
.data [data-first] { scroll-initial-target: nearest; scroll-margin-top: 80px }
@media (max-width: 800px) { section { display: block } }
"""

# No script may run, so the copy scrolls to its first match through its style. A browser that
# lacks scroll-initial-target snaps to the match for a moment instead.
PAGE = """
html { scroll-snap-type: y mandatory !important; scroll-behavior: auto !important }
[data-first] { scroll-initial-target: nearest; scroll-margin-top: 80px; animation: open-here .5s !important }
mark[data-first]:not([data-label]) { display: inline-block }
@keyframes open-here { from, to { scroll-snap-align: start } }
:where(body) { margin: 12px; font: 14px/1.45 system-ui, sans-serif }
:where(x-html, x-body, x-details, x-dialog, x-title, x-option, x-item, x-entry) { display: block }
x-title { font-size: 11px; color: #6b7482 }
x-img { display: inline-block; padding: 2px 6px; font-size: 11px; color: #556070; background: #eceff3 }
:where(a) { color: #1d4ed8 }
:has(mark), mark { visibility: visible !important; opacity: 1 !important }
mark { border-radius: 3px; box-decoration-break: clone }
mark[data-label] { display: block; width: fit-content; margin: 2px 0; padding: 0 4px;
  font: 11px/1.5 ui-monospace, monospace; overflow-wrap: anywhere }
[data-record] { outline: 2px solid #3b9c62 !important; outline-offset: -1px }
[data-miss] { outline: 3px dashed #dc2626 !important; outline-offset: -1px; background: #fff4f4 !important }
[data-miss]:not(tr)::before, tr[data-miss] > :first-child::before { content: "near miss" !important;
  padding: 1px 6px; font: bold 11px system-ui, sans-serif; color: #fff; background: #dc2626 }
"""


def colours(count: int) -> str:
    """Steps of the golden angle keep neighbouring fields far apart, however many there are."""
    return "".join(
        f'mark[data-colour="{number}"] {{ color: #111 !important; '
        f"background: hsl({(48 + 137.5 * number) % 360} 90% 80%) !important }}\n"
        for number in range(count)
    )
