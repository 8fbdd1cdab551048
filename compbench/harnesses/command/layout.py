"""Which of this machine's files a sandbox has, and what becomes of a change to them."""

import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache
from pathlib import Path
from tempfile import gettempdir

from compbench.errors import UsageError
from compbench.harnesses.command.answers import answers_in, installed_answers

_SYSTEM = "/usr /etc /bin /sbin /lib /lib32 /lib64 /sys /nix /snap /var/cache/fontconfig /etc/resolv.conf"
_PRIVATE = (".ssh", ".gnupg", ".*history", ".cache/pip", ".cache/uv")
"""In the home folder: keys that lead out of the sandbox, typed tokens, and installers' copies."""
_SYSTEM_DEPTH, _INSTALL_DEPTH = 1, 4
"""How far down other copies of compbench are looked for. A tool that uv installed is at the fourth level."""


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
    here, home, temporary = Path.cwd(), Path.home(), Path(gettempdir()).resolve()
    for path in (here, *exposed, *writable):
        if path.resolve() in (Path("/"), temporary):
            raise UsageError(f"The sandbox cannot show the whole of {path}. Use a folder inside it.")
    system = [Path(name) for name in _SYSTEM.split()]
    installs, settings = _narrow([Path("/opt"), *_installs()]), _narrow(home.glob(".*"))
    chosen = dict.fromkeys([here, *exposed], Access.SCRATCH) | dict.fromkeys(writable, Access.WRITE)
    wanted = (
        dict.fromkeys([*system, *installs], Access.READ) | dict.fromkeys(settings, Access.SCRATCH) | chosen
    )
    shown = {path.resolve(): access for path, access in wanted.items() if os.access(path, os.R_OK)}

    depths = dict.fromkeys(_real(installs + settings), _INSTALL_DEPTH) | dict.fromkeys(
        _real(system), _SYSTEM_DEPTH
    )
    hidden = _real(
        [
            *withheld,
            *installed_answers(),
            *(path for pattern in _PRIVATE for path in home.glob(pattern)),
            *(path for folder, depth in depths.items() for path in _answers_once(folder, depth)),
            *(path for folder in _real(chosen) for path in answers_in(folder)),
        ]
    )
    asked = _real([*exposed, *writable])
    if _within(here, hidden) and not _within(here, asked):
        raise UsageError(f"The current folder, {here}, is among those that hold answers. Run from another.")
    kept = {
        path: access for path, access in shown.items() if path in {here, *asked} or not _within(path, hidden)
    }
    places = _without_repeats(kept | dict.fromkeys({temporary, *hidden} - asked, Access.HIDDEN))
    links = {link: link.resolve() for path in [home, *wanted] for link in _links_to(path)}
    return Layout(places, {link: end for link, end in links.items() if not _access(link, places)})


_answers_once = cache(answers_in)


def _installs() -> Iterator[Path]:
    """The programs that the user's shell finds, with their libraries."""
    yield from map(Path, (sys.prefix, sys.base_prefix))
    for name in ("PATH", "PYTHONPATH", "PLAYWRIGHT_BROWSERS_PATH"):
        for folder in map(Path, os.environ.get(name, "").split(os.pathsep)):
            yield folder
            if folder.name == ".bin" or (folder.name == "bin" and (folder.parent / "lib").is_dir()):
                yield folder.parent


def _narrow(paths: Iterable[Path]) -> list[Path]:
    """Without those that would bring the whole home folder along, or every temporary file."""
    wide = _real([Path.home(), Path(gettempdir())])
    wide |= {parent for path in wide for parent in path.parents}
    return [path for path in paths if path.is_absolute() and not _real([path]) & wide]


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
    return [part.parent.resolve() / part.name for part in (path, *path.parents) if os.path.islink(part)]  # noqa: PTH114
