"""What a match leaves behind: entries in template order, from which its record is built.

They are plain tuples, as matching makes very many and most are thrown away unread.
"""

from typing import Any

# (TEXT, pattern, start, end, holes): page text that the pattern fits
TEXT = 0
# (VALUE, pattern, value, start, end): an attribute's decoded value that the pattern fits
VALUE = 1
# (BEGIN, rounds) and (END, rounds): around one round of a repeat; rounds is None for another group
BEGIN = 2
END = 3
# (LANDED, place): the match took a tag that could have started a record
LANDED = 4

Entry = tuple[Any, ...]
Log = list[Entry]
