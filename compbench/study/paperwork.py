"""The consent text and the background questions, which are the researcher's to edit."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Self

from pydantic import BaseModel, StringConstraints, TypeAdapter, ValidationError

from compbench.errors import UsageError, fault_in

CONSENT, QUESTIONS = "consent.md", "questions.toml"
MAX_TEXT = 2000
"""Characters in anything that a participant types."""

_MAX_FILE = 100_000
_Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class Question(BaseModel, frozen=True, extra="forbid", coerce_numbers_to_str=True):
    text: _Text
    choices: tuple[_Text, ...] = ()
    """With none, the answer is typed."""


@dataclass(frozen=True)
class Paperwork:
    consent: str
    questions: Mapping[str, Question]

    @classmethod
    def read(cls, folder: Path) -> Self:
        if not (consent := _read(folder / CONSENT)):
            raise UsageError(f"{folder / CONSENT} is empty. Write what participants agree to.")
        try:
            questions = TypeAdapter(dict[str, Question]).validate_python(
                tomllib.loads(_read(folder / QUESTIONS))
            )
        except tomllib.TOMLDecodeError as error:
            raise UsageError(f"{folder / QUESTIONS} is not TOML: {error}.") from None
        except ValidationError as error:
            raise UsageError(
                f"{folder / QUESTIONS}: {fault_in(error)} "
                "Each question is a [table] with `text`, and perhaps a list of `choices`."
            ) from None
        return cls(consent, questions)

    @property
    def is_stock(self) -> bool:
        return self.consent == (files(__package__) / CONSENT).read_text("utf-8").strip()

    def answers(self, form: Mapping[str, str]) -> dict[str, str]:
        """Any question may be left open."""
        given = {name: form.get(name, "").strip() for name in self.questions}
        return {
            name: text
            for name, text in given.items()
            if text and text in (self.questions[name].choices or (text,))
        }


def _read(file: Path) -> str:
    try:
        if file.stat().st_size > _MAX_FILE:
            raise UsageError(f"{file} has more than {_MAX_FILE:,} bytes. Shorten it.")
        return file.read_text("utf-8-sig").strip()
    except OSError as error:
        raise UsageError(f"Cannot read {file}: {error.strerror}.") from None
    except UnicodeError:
        raise UsageError(f"{file} is not UTF-8. Save it in that encoding.") from None
