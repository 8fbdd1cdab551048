"""An episode's steps and screenshots on their way to the run folder. Those of a shift fill gigabytes."""

import pickle
import shutil
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from io import BytesIO
from pathlib import Path
from tempfile import NamedTemporaryFile, SpooledTemporaryFile
from typing import IO, Any, TypeVar, overload

from compbench.runs.format import Step

IN_MEMORY = 32_000_000
"""The bytes of a spool that need no disk."""

Ticket = TypeVar("Ticket")


class Spool:
    """Bytes that move to a file once they are many. It has no name, so a killed process leaves nothing."""

    def __init__(self, parts: Iterable[bytes] = ()) -> None:
        self._take(SpooledTemporaryFile(IN_MEMORY))  # noqa: SIM115
        for part in parts:
            self.append(part)

    def _take(self, file: IO[bytes]) -> None:
        self._file, self.size = file, file.seek(0, 2)
        weakref.finalize(self, file.close)

    def append(self, content: bytes) -> range:
        """It gives the place from which to read it."""
        start = self._file.seek(self.size)
        self.size += self._file.write(content)
        self._file.flush()
        return range(start, self.size)

    def read(self, place: range) -> bytes:
        self._file.seek(place.start)
        return self._file.read(len(place))

    def parts(self) -> Iterator[bytes]:
        return (self.read(range(start, start + IN_MEMORY)) for start in range(0, self.size, IN_MEMORY))

    def __getstate__(self) -> list[bytes] | Path:
        """A large one goes to another process of this machine as a file, which its one receiver removes."""
        if self.size <= IN_MEMORY:
            return [self.read(range(self.size))]
        self._file.seek(0)
        with NamedTemporaryFile(prefix="compbench-", delete=False) as copy:
            try:
                shutil.copyfileobj(self._file, copy)
            except OSError:
                Path(copy.name).unlink()
                raise
        return Path(copy.name)

    def __setstate__(self, state: list[bytes] | Path) -> None:
        if isinstance(state, Path):
            self._take(state.open("r+b"))
            state.unlink()
        else:
            Spool.__init__(self, state)


class Steps(Sequence[Step]):
    def __init__(self, steps: Iterable[Step] = ()) -> None:
        self._spool, self._places = Spool(), list[range]()
        for step in steps:
            self.append(step)

    def append(self, step: Step) -> None:
        self._places.append(self._spool.append(step.model_dump_json().encode()))

    def pop(self) -> Step:
        step = self[-1]
        self._places.pop()
        return step

    def __len__(self) -> int:
        return len(self._places)

    @overload
    def __getitem__(self, index: int) -> Step: ...

    @overload
    def __getitem__(self, index: slice) -> list[Step]: ...

    def __getitem__(self, index: int | slice) -> Step | list[Step]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        return Step.model_validate_json(self._spool.read(self._places[index]))

    def settled(self) -> Sequence[Step]:
        """A few steps are quicker to go through as a list."""
        return list(self) if self._spool.size <= IN_MEMORY else self


class Screenshots(Mapping[str, bytes]):
    def __init__(self, files: Iterable[tuple[str, bytes]] = ()) -> None:
        self._spool, self._places = Spool(), dict[str, range]()
        for name, content in files:
            self.add(name, content)

    def add(self, name: str, content: bytes) -> None:
        self._places[name] = self._spool.append(content)

    def __len__(self) -> int:
        return len(self._places)

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __getitem__(self, name: str) -> bytes:
        return self._spool.read(self._places[name])


def in_parts(value: object, put: Callable[[bytes], Ticket]) -> tuple[bytes, list[list[Ticket]]]:
    """For another machine: the value's pickle, and what `put` gave for each part of each of its spools."""
    pickled, spools = BytesIO(), list[list[Ticket]]()

    class Packer(pickle.Pickler):
        def persistent_id(self, part: object) -> int | None:
            if not isinstance(part, Spool):
                return None
            spools.append(list(map(put, part.parts())))
            return len(spools) - 1

    Packer(pickled).dump(value)
    return pickled.getvalue(), spools


def from_parts(pickled: bytes, spools: list[list[Ticket]], get: Callable[[Ticket], bytes]) -> Any:
    class Unpacker(pickle.Unpickler):
        def persistent_load(self, number: int) -> Spool:
            return Spool(map(get, spools[number]))

    return Unpacker(BytesIO(pickled)).load()
