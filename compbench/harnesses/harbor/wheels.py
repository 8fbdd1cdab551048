"""The installed compbench, in the form in which an image can install it, as it is in no package index."""

import hashlib
import re
from base64 import urlsafe_b64encode
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.metadata import Distribution, distribution, entry_points
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from compbench.task.task import Task

CONSTRAINTS = "constraints.txt"

_TASKS, _DOMAINS = "compbench.tasks", "compbench.domains"
_MAPPED = tuple(f"compbench.{name}" for name in ("domains", "knowledge_base", "oracles", "tasks"))
"""In an editable install, these lie outside the engine's folder."""
_WHEEL = "Wheel-Version: 1.0\nGenerator: compbench\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def installables(tasks: Sequence[Task]) -> dict[str, bytes]:
    """By file name: wheels of compbench and of the tasks' packages, and the versions of the rest."""
    files, pins = {}, []
    for name, package in sorted(_with_requirements(["compbench", *_homes(tasks)]).items()):
        if package.entry_points.groups & {_TASKS, _DOMAINS}:
            stem = f"{name.replace('-', '_')}-{package.version}"
            files[f"{stem}-py3-none-any.whl"] = _wheel(package, f"{stem}.dist-info")
        else:
            pins.append(f"{name}=={Version(package.version).public}\n")
    return files | {CONSTRAINTS: "".join(pins).encode()}


def _homes(tasks: Sequence[Task]) -> list[str]:
    """A package that no chosen task needs stays out, as it may be private."""
    ids, domains = {task.id for task in tasks}, {name for task in tasks for name in task.domains}
    needed = [entry for entry in entry_points(group=_TASKS) if any(it.id in ids for it in entry.load())]
    needed += [entry for entry in entry_points(group=_DOMAINS) if entry.name in domains]
    return [entry.dist.name for entry in needed if entry.dist]


def _with_requirements(names: Iterable[str]) -> dict[str, Distribution]:
    found, seen = dict[str, Distribution](), set[tuple[str, str]]()
    waiting = [(name, "") for name in names]
    while waiting:
        name, extra = waiting.pop()
        if (name := canonicalize_name(name), extra) in seen:
            continue
        seen.add((name, extra))
        found[name] = distribution(name)
        for needed in map(Requirement, found[name].requires or ()):
            if not needed.marker or needed.marker.evaluate({"extra": extra}):
                waiting += [(needed.name, each) for each in ("", *needed.extras)]
    return found


def _wheel(package: Distribution, info: str) -> bytes:
    """The same sources give the same bytes, so Docker builds the image once for all exports."""
    entries = [entry for entry in package.entry_points if entry.group in (_TASKS, _DOMAINS)]
    modules = {entry.module.partition(".")[0] for entry in entries}
    modules.update(_MAPPED if package.name == "compbench" else ())
    files = {name: file.read_bytes() for module in modules for name, file in _files_of(module)}
    files |= {f"{info}/{name}": text.encode() for name, text in _about(package).items()}
    files[f"{info}/RECORD"] = f"{_record(files)}{info}/RECORD,,\n".encode()
    with ZipFile(content := BytesIO(), "w") as wheel:
        for name in sorted(files):
            entry = ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            wheel.writestr(entry, files[name], ZIP_DEFLATED)
    return content.getvalue()


def _files_of(module: str) -> Iterator[tuple[str, Path]]:
    spec = find_spec(module)
    assert spec
    if spec.origin and not spec.submodule_search_locations:
        yield Path(spec.origin).name, Path(spec.origin)
    for folder in map(Path, spec.submodule_search_locations or ()):
        for file in filter(Path.is_file, folder.rglob("*")):
            name = Path(*module.split("."), file.relative_to(folder)).as_posix()
            if not re.search(r"/(\.|__pycache__/)", name):  # such as a .env file with keys
                yield name, file


def _about(package: Distribution) -> dict[str, str]:
    fields = ["Metadata-Version: 2.1", f"Name: {package.name}", f"Version: {package.version}"]
    fields += [f"Requires-Dist: {requirement}" for requirement in package.requires or ()]
    kept = ["entry_points.txt", *(f"licenses/{it}" for it in package.metadata.get_all("License-File", []))]
    copied = {name: text for name in kept if (text := package.read_text(name))}
    return {"METADATA": "\n".join(fields) + "\n", "WHEEL": _WHEEL, **copied}


def _record(files: Mapping[str, bytes]) -> str:
    def row(name: str) -> str:
        digest = urlsafe_b64encode(hashlib.sha256(files[name]).digest()).decode().rstrip("=")
        return f'"{name}",sha256={digest},{len(files[name])}\n'

    return "".join(map(row, sorted(files)))
