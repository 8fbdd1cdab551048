"""The consent text and the background questions, which are the researcher's to edit."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, RootModel, StringConstraints, ValidationError

from compbench.errors import UsageError, fault_in

CONSENT, QUESTIONS = "consent.md", "questions.toml"
SAMPLES = Path(__file__).parent

_MAX_FILE = 100_000
_Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class Question(BaseModel, frozen=True, extra="forbid", coerce_numbers_to_str=True):
    text: _Text
    choices: tuple[_Text, ...] = ()
    """With none, the answer is typed."""


class Questionnaire:
    def __init__(self, folder: Path) -> None:
        self.consent, file = _read(folder / CONSENT), folder / QUESTIONS
        if not self.consent:
            raise UsageError(f"{folder / CONSENT} is empty. Write what participants agree to.")
        self.has_sample_consent = self.consent == _read(SAMPLES / CONSENT)
        try:
            self.questions = RootModel[dict[str, Question]].model_validate(tomllib.loads(_read(file))).root
        except tomllib.TOMLDecodeError as error:
            raise UsageError(f"{file} is not TOML: {error}.") from None
        except ValidationError as error:
            remedy = "Each question is a [table] with `text`, and perhaps a list of `choices`."
            raise UsageError(f"{file}: {fault_in(error)} {remedy}") from None

    def answers(self, form: Mapping[str, str]) -> dict[str, str]:
        """Any question may be left open."""
        given = ((name, form.get(name, "").strip(), asked.choices) for name, asked in self.questions.items())
        return {name: text for name, text, choices in given if text and (text in choices or not choices)}


def _read(file: Path) -> str:
    try:
        if file.stat().st_size > _MAX_FILE:
            raise UsageError(f"{file} has more than {_MAX_FILE:,} bytes. Shorten it.")
        return file.read_text("utf-8-sig").strip()
    except OSError as error:
        raise UsageError(f"Cannot read {file}: {error.strerror}.") from None
    except UnicodeError:
        raise UsageError(f"{file} is not UTF-8. Save it in that encoding.") from None
