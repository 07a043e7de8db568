"""Values as TOML, for the spec lines that somsite offers."""

import json
from collections.abc import Sequence


def toml(value: str | Sequence[str]) -> str:
    """JSON's strings and lists are TOML's, but for the one character that only TOML must escape."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
