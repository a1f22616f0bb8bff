"""The copy of a page that the picker shows: it looks like the page, and does nothing.

Three guards each keep the page from acting: the copy is rebuilt from harmless tags, its frame is sandboxed,
and the server sends it with a Content-Security-Policy.
"""

from .css import rewrite_css
from .page import copy_of
from .resources import ResourceUrl

__all__ = ["ResourceUrl", "copy_of", "rewrite_css"]
