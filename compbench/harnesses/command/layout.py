"""Which of this machine's files a sandbox has, and what becomes of a change to them."""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from pathlib import Path
from tempfile import gettempdir
from typing import NamedTuple

from compbench.errors import UsageError
from compbench.harnesses.command.answers import answers_in, installed_answers

_SYSTEM = "/usr /etc /bin /sbin /lib /lib32 /lib64 /sys /nix /snap /var/cache/fontconfig /etc/resolv.conf"
_PRIVATE = (".ssh", ".gnupg", ".ray", ".*history", ".cache/pip", ".cache/uv", ".local/share/inspect_ai")
"""In the home folder: keys to other machines, typed tokens, installers' copies, and transcripts."""


class Access(IntEnum):
    HIDDEN = 0
    READ = 1
    SCRATCH = 2
    """The command may write, and only it sees what it wrote."""
    WRITE = 3


@dataclass(frozen=True)
class Layout:
    places: Mapping[Path, Access]
    """Real paths, each after those that contain it."""
    links: Mapping[Path, Path]
    """The links by which those places are usually reached."""


def layout(exposed: Sequence[Path], writable: Sequence[Path], withheld: Sequence[Path]) -> Layout:
    """It is worked out for each episode, as another run may have begun since the last."""
    asked = dict.fromkeys(exposed, Access.SCRATCH) | dict.fromkeys(writable, Access.WRITE)
    chosen = {Path.cwd(): Access.SCRATCH} | asked
    if whole := _real(chosen) & _real([Path("/"), Path(gettempdir())]):
        raise UsageError(f"The sandbox cannot show the whole of {min(whole)}. Use a folder inside it.")
    answers = _real([*withheld, *_to_hide(_real(chosen))])
    if _within(here := Path.cwd(), answers) and not _within(here, _real(asked)):
        raise UsageError(f"The current folder, {here}, is among those that hold answers. Run from another.")

    shown = _shown(chosen, answers)
    places = _without_repeats(_by_real_path(shown) | _hidden(answers, chosen, asked))
    return Layout(places, _links(shown, places))


def _shown(chosen: Mapping[Path, Access], answers: set[Path]) -> dict[Path, Access]:
    return {it.path: it.access for it in _usual() if not _within(it.path.resolve(), answers)} | dict(chosen)


def _hidden(answers: set[Path], chosen: Iterable[Path], asked: Iterable[Path]) -> dict[Path, Access]:
    """The home folder is among them, as it may lie inside a system's, such as /opt."""
    home = {it for it in _real([Path.home()]) if not _within(it, _real(chosen))}
    return dict.fromkeys({*answers, *home, Path(gettempdir()).resolve()} - _real(asked), Access.HIDDEN)


def _links(shown: Iterable[Path], places: Mapping[Path, Access]) -> dict[Path, Path]:
    """A link inside a place that is shown is there already."""
    homes = [home] if os.access(home := Path.home(), os.F_OK) else []
    links = {link for path in [*homes, *shown] for link in _links_to(path)}
    return {link: link.resolve() for link in links if not _access(link, places)}


def _by_real_path(shown: Mapping[Path, Access]) -> dict[Path, Access]:
    """A place that has two names gets the greater access."""
    return {path.resolve(): access for path, access in sorted(shown.items(), key=lambda place: place[1])}


class _Usual(NamedTuple):
    path: Path
    access: Access
    depth: int
    """How far down in it answers are looked for. A compbench that uv installed is at the fourth level."""


def _usual() -> Iterator[_Usual]:
    """The system, the programs that the user's shell finds, their libraries and their settings."""
    programs = _listed_in("PATH")
    installs = [
        *map(Path, ("/opt", sys.prefix, sys.base_prefix)),
        *(it.parent for it in programs if it.name == "bin" and _real([it.parent / "lib"])),
        *_listed_in("PYTHONPATH"),
    ]
    programs += [
        *(it.parent for it in programs if it.name == ".bin"),  # npm's
        *(it.parent for it in _listed_in("COMPBENCH_BROWSER")),
        *_listed_in("PLAYWRIGHT_BROWSERS_PATH"),
    ]
    system = [Path(name) for name in _SYSTEM.split() if os.access(name, os.R_OK)]
    yield from (_Usual(path, Access.READ, 1) for path in system)
    yield from (_Usual(path, Access.READ, 4) for path in _narrow(installs) if _real([path]) - _real(system))
    yield from (_Usual(path, Access.READ, 0) for path in _narrow(programs))
    yield from (_Usual(path, Access.SCRATCH, 4) for path in _narrow(Path.home().glob(".*")))


def _to_hide(chosen: set[Path]) -> Iterator[Path]:
    yield from installed_answers()
    for pattern in _PRIVATE:
        yield from Path.home().glob(pattern)
    for it in _usual():
        yield from _answers_once(it.path.resolve(), it.depth)
    for folder in chosen:
        yield from answers_in(folder)


_answers_once = cache(answers_in)


def _listed_in(variable: str) -> list[Path]:
    return [*map(Path, os.environ.get(variable, "").split(os.pathsep))]


def _narrow(paths: Iterable[Path]) -> list[Path]:
    """Those that can be read, and would not bring the whole home folder along, or every temporary file."""
    wide = _real([Path.home(), Path(gettempdir())])
    wide |= {parent for path in wide for parent in path.parents}
    return [
        path
        for path in paths
        if path.is_absolute() and os.access(path, os.R_OK) and path.resolve() not in wide
    ]


def _real(paths: Iterable[Path]) -> set[Path]:
    return {path.resolve() for path in paths if os.access(path, os.F_OK)}


def _within(path: Path, folders: set[Path]) -> bool:
    return not folders.isdisjoint([path, *path.parents])


def _access(path: Path, places: Mapping[Path, Access]) -> Access:
    return next((places[parent] for parent in path.parents if parent in places), Access.HIDDEN)


def _without_repeats(wanted: Mapping[Path, Access]) -> dict[Path, Access]:
    """A place needs no mount of its own if the folder around it gives it enough, or is itself absent."""
    places = dict[Path, Access]()
    for path, access in sorted(wanted.items()):
        around = _access(path, places)
        if access > around or (around and not access):
            places[path] = access
    return places


def _links_to(path: Path) -> list[Path]:
    return [part.parent.resolve() / part.name for part in (path, *path.parents) if part.is_symlink()]
