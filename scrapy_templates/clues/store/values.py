"""JSON from which a record's values come back with their types."""

import json
from base64 import b64decode, b64encode
from collections.abc import Callable, Mapping
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

from ...errors import TemplatesError

# An object with one of these as its only key stands for a value that JSON lacks.
_READERS: dict[str, Callable[[Any], Any]] = {
    "$decimal": Decimal,
    "$datetime": datetime.fromisoformat,
    "$date": date.fromisoformat,
    "$time": time.fromisoformat,
    "$bytes": b64decode,
    "$tuple": tuple,
    "$dict": dict,
}


def dumps(value: object) -> str:
    """Return a value as JSON. Raise ``TemplatesError`` if its type could not be restored."""
    return _encode(_plain(value))


def loads(text: str) -> Any:
    """Return the value that ``dumps`` was given."""
    return _decode(text)


def _plain(value: object) -> object:
    """Replace each value that JSON lacks with a tagged object, such as ``{"$decimal": "1.5"}``."""
    match value:
        case None | str() | int() | float():
            return value
        case list():
            return [_plain(each) for each in value]
        case Mapping() if all(isinstance(key, str) and key not in _READERS for key in value):
            return {key: _plain(each) for key, each in value.items()}
        case Mapping():
            return {"$dict": [_plain(list(pair)) for pair in value.items()]}
        case tuple():
            return {"$tuple": _plain(list(value))}
        case Decimal():
            return {"$decimal": str(value)}
        case datetime():
            return {"$datetime": value.isoformat()}
        case date():
            return {"$date": value.isoformat()}
        case time():
            return {"$time": value.isoformat()}
        case bytes():
            return {"$bytes": b64encode(value).decode()}
    raise TemplatesError(
        f"the clue store cannot hold a {type(value).__name__} ({value!r}); "
        "have the filter give text, a number, a date, a list or a dict"
    )


def _typed(fields: dict[str, Any]) -> Any:
    """Turn a tagged object back into its value, and leave any other object as it is."""
    if len(fields) == 1:
        [(tag, value)] = fields.items()
        if tag in _READERS:
            return _READERS[tag](value)
    return fields


_encode = json.JSONEncoder(separators=(",", ":")).encode
_decode = json.JSONDecoder(object_hook=_typed).decode
