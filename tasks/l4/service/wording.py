"""The role's phrasebook."""

from importlib.resources import files

from compbench.authoring import Pen, Phrasebook

_FOLDER = files(__package__) / "words"
_FILES = ("goals", "systems", "calls", "mail", "instructions", "reasons", "policy")
WORDS = Phrasebook(*(_FOLDER / f"{name}.toml" for name in _FILES))


def story(pen: Pen, name: str, /, **facts: object) -> list[str]:
    """How something began and what came of it, which are dealt together so that they agree."""
    return pen.voice.say(f"story.{name}", **facts).split(" => ")
