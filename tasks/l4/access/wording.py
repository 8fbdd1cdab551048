"""The role's phrasebook."""

from importlib.resources import files

from compbench.authoring import Phrasebook

FOLDER = files(__package__) / "words"
_FILES = ("goals", "instructions", "mail", "papers", "policy", "reasons")
WORDS = Phrasebook(*(FOLDER / f"{name}.toml" for name in _FILES))
