"""Noticing a key among settings that are stored with a run, and so may be published."""

import os
import re
from typing import Any

SHORTEST = 8
"""Anything shorter is a placeholder, such as the EMPTY that local servers are given."""

_NAME = re.compile(r"(?i)(?:(?:api|access|secret).?key|^key|secret|password|authorization|token)$")
_VARIABLE = re.compile(r"(?:KEY|TOKEN|SECRET|PASSWORD)$")
_OPAQUE = re.compile(r"(?:Bearer |Basic )?[^\s<\[]\S*")
"""Unlike a tokeniser's `eos_token`."""
_IN_AN_ADDRESS = re.compile(r"(?i)://[^/\s]*:[^/\s]*@|://\S*[?&][\w-]*(?:key|token|secret)=")


def holds_key(value: Any, name: str = "") -> bool:
    """JSON does by a field's name, by an address with a password, or by what a key's variable holds."""
    if isinstance(value, dict):
        return any(holds_key(each, field) for field, each in value.items())
    if isinstance(value, list):
        return any(holds_key(each, name) for each in value)
    if not isinstance(value, str) or len(value) < SHORTEST:
        return False
    known = (key.strip() for variable, key in os.environ.items() if _VARIABLE.search(variable))
    is_known = any(key in value for key in known if len(key) >= SHORTEST)
    return is_known or bool((_NAME.search(name) and _OPAQUE.fullmatch(value)) or _IN_AN_ADDRESS.search(value))
