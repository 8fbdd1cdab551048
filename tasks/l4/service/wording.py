"""The role's phrasebook."""

from importlib.resources import files

from compbench.authoring import Phrasebook

_FOLDER = files(__package__) / "words"
WORDS = Phrasebook(*(_FOLDER / f"{name}.toml" for name in ("goals", "calls", "mail", "policy")))
