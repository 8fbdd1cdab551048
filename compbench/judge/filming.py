"""Files for people to look at: an episode's video, and what pruning keeps of one."""

from collections.abc import Mapping
from pathlib import Path

from compbench.env.pictures import png
from compbench.errors import UsageError
from compbench.judge import video
from compbench.judge.pruning import Comparison, Mask, contact_sheet, prune
from compbench.runs.files import new_file
from compbench.runs.folder import RunFolder, StoredEpisode


def film(run: RunFolder, which: Mapping[str, object], out: Path) -> int:
    """Write the one episode whose row has those values, and give the number of frames."""
    asked = {name: value for name, value in which.items() if value is not None}
    results = [row for row in run.results() if all(getattr(row, name) == asked[name] for name in asked)]
    if len(results) != 1:
        raise UsageError(
            f"{len(results):,} episodes of {run.path} fit. Name one with --task, --seed and --repeat, "
            "as `compbench view` lists them."
        )
    write = new_file(out, ".mp4")
    if not (pictures := video.screenshots(StoredEpisode(run, results[0].job))):
        raise UsageError("The episode has no screenshots. Run it in the browser, with --observe full.")
    write(video.encode(pictures, lossless=False))
    return len(pictures)


def draw_kept(file: Path, comparison: Comparison, out: Path) -> Mask:
    write = new_file(out, ".png")
    kept = prune(frames := video.read(file), comparison).kept
    write(png(contact_sheet(frames, kept)))
    return kept
