"""What is read of the folder that `harbor run` writes. Each model has the few fields that are needed."""

from pathlib import Path
from typing import TypeVar

from pydantic import AwareDatetime, BaseModel, Field, ValidationError

from compbench.errors import UsageError, fault_in

LOCK, RESULT, ARTIFACTS = "lock.json", "result.json", "artifacts"

Read = TypeVar("Read", bound=BaseModel)


class TaskLock(BaseModel, frozen=True):
    name: str
    path: Path | None = None
    """As `harbor run` was given it, so perhaps relative."""


class Agent(BaseModel, frozen=True, extra="allow"):
    """The other fields are kept only to tell two agents of one name apart. They may hold keys."""

    name: str | None = None
    import_path: str | None = None
    model_name: str | None = None
    override_timeout_sec: float | None = None

    @property
    def label(self) -> str:
        return " ".join(filter(None, [f"harbor:{self.import_path or self.name}", self.model_name]))


class TrialLock(BaseModel, frozen=True):
    task: TaskLock
    agent: Agent
    timeout_multiplier: float = 1
    agent_timeout_multiplier: float | None = None


class Release(BaseModel, frozen=True):
    version: str | None = None


class JobLock(BaseModel, frozen=True):
    created_at: AwareDatetime
    harbor: Release
    trials: tuple[TrialLock, ...]
    """All that were planned, whether or not they began."""


class Policy(BaseModel, frozen=True):
    has_valid_reward: bool


class Fault(BaseModel, frozen=True):
    exception_type: str
    exception_message: str
    occurred_at: AwareDatetime
    policy: Policy

    def __str__(self) -> str:
        return " ".join(f"{self.exception_type}: {self.exception_message}".split())[:2000]


class Phase(BaseModel, frozen=True):
    started_at: AwareDatetime
    finished_at: AwareDatetime


class Spent(BaseModel, frozen=True):
    n_input_tokens: int | None = None
    """With those from a cache."""
    n_cache_tokens: int | None = None
    n_output_tokens: int | None = None
    cost_usd: float | None = Field(default=None, ge=0, allow_inf_nan=False)


class TrialResult(BaseModel, frozen=True):
    started_at: AwareDatetime
    agent_info: Release
    agent_result: Spent | None = None
    agent_execution: Phase | None = None
    verifier: Phase | None = None
    exception_info: Fault | None = None

    @property
    def interruption(self) -> Fault | None:
        """What stopped the agent, or kept it from starting. A fault of the verifier came too late."""
        fault = self.exception_info
        return None if fault and self.verifier and fault.occurred_at >= self.verifier.started_at else fault


class Trial(BaseModel, frozen=True):
    path: Path
    lock: TrialLock
    result: TrialResult


def read_job(path: Path) -> tuple[JobLock, list[Trial]]:
    """The plan, and the trials that have ended, in the order in which they began."""
    if not (path / LOCK).is_file() or (path / ARTIFACTS).exists():
        raise UsageError(f"{path} is no job of Harbor's. Name the folder that has a folder for each trial.")
    ended = [
        Trial(path=file.parent, lock=_read(file.with_name(LOCK), TrialLock), result=_read(file, TrialResult))
        for file in sorted(path.glob(f"*/{RESULT}"))
    ]
    return _read(path / LOCK, JobLock), sorted(ended, key=lambda trial: trial.result.started_at)


def _read(file: Path, model: type[Read]) -> Read:
    try:
        return model.model_validate_json(file.read_bytes())
    except OSError as error:
        raise UsageError(f"Cannot read {file}: {error.strerror}. Copy the whole job.") from None
    except ValidationError as error:
        raise UsageError(f"{file} is not as Harbor 0.26 writes it: {fault_in(error)}") from None
