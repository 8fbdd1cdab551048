"""The role's phrasebook."""

from importlib.resources import files

from compbench.authoring import Phrasebook

FOLDER = files(__package__) / "words"
WORDS = Phrasebook(
    *(FOLDER / f"{name}.toml" for name in ("goals", "instructions", "mail", "papers", "policy"))
)
