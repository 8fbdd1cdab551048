"""The word lists in words/, sentences made from their templates, and patterns for `Dice.code`."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from compbench.authoring import Dice

ASSET_TAG = "HW-######"
BADGE = "B#####"
COST_CENTRE = "CC-####"
EMPLOYEE_NUMBER = "E######"
HANDOVER_CODE = "HO-@@###"
SERIAL_NUMBER = "@@#@####@#"
VENDOR_CASE = "VC-#######"

_SLOT = re.compile(r"\{(\w+)\}")


@cache
def words(name: str, package: str = __package__) -> Mapping[str, Any]:
    return tomllib.loads((files(package) / "words" / f"{name}.toml").read_text("utf-8"))


def phrase(dice: Dice, templates: Sequence[str], **facts: object) -> str:
    """One of the templates. A {slot} takes the fact of that name, or else a draw from slots.toml."""

    def fill(slot: re.Match[str]) -> str:
        return str(facts[slot[1]] if slot[1] in facts else dice.choice(words("slots")[slot[1]]))

    text = _SLOT.sub(fill, dice.choice(templates))
    return text[0].upper() + text[1:]
