"""MP4 files with one frame a second. Frame n shows the screen after n steps."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from io import BytesIO
from itertools import chain, islice
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from compbench.env.pictures import png
from compbench.errors import UsageError, missing_extra
from compbench.judge.pruning import Comparison, Frames, Mask, contact_sheet, prune
from compbench.runs.files import new_file
from compbench.runs.folder import RunFolder, StoredEpisode, Unreadable
from compbench.runs.format import Step

try:
    import av
except ModuleNotFoundError:
    raise missing_extra("video", "compbench judge") from None

MAX_FRAMES = 100
MAX_WIDTH, MAX_HEIGHT = 1280, 720

# FFmpeg also knows playlists, which would have it open other files and addresses.
_CONTAINERS = {"format_whitelist": "mov,matroska,avi,gif"}


def write_episode(run: RunFolder, which: Mapping[str, object], out: Path) -> int:
    """Write the one episode whose row has those values, and give the number of frames."""
    asked = {name: value for name, value in which.items() if value is not None}
    results = [row for row in run.results() if asked.items() <= vars(row).items()]
    if len(results) != 1:
        remedy = "Name one with --task, --seed and --repeat, as `compbench view` lists them."
        raise UsageError(f"{len(results):,} episodes of {run.path} fit. {remedy}")
    write = new_file(out, ".mp4")
    episode = StoredEpisode(run, results[0].job)
    if not (frames := sum(bool(step.screenshot) for step in episode.each_step())):
        raise UsageError("The episode has no screenshots. Run it in the browser, with --observe full.")
    write(encode(screenshots(episode), lossless=False))
    return frames


def draw_kept(file: Path, comparison: Comparison, out: Path) -> Mask:
    write = new_file(out, ".png")
    kept = prune(frames := read(file), comparison).kept
    write(png(contact_sheet(frames, kept)))
    return kept


def screenshots(episode: StoredEpisode) -> Iterator[Image.Image]:
    """One at a time, as those of a shift do not fit in memory."""
    files = (episode.screenshot(step.screenshot) for step in episode.each_step() if step.screenshot)
    try:
        yield from map(_picture, files)
    except OSError:
        place = episode.folder.episode(episode.job)
        raise Unreadable(f"A screenshot in {str(place)!r} is damaged. Copy it again.") from None


def pictures_of(steps: Sequence[Step], files: Mapping[str, bytes]) -> list[Image.Image]:
    return [_picture(files[step.screenshot]) for step in steps if step.screenshot]


def _picture(file: bytes) -> Image.Image:
    return Image.open(BytesIO(file)).convert("RGB")


def encode(pictures: Iterable[Image.Image], lossless: bool) -> bytes:
    """Without loss, what stands still on the screen stays equal in the video, but fewer players open it."""
    file, first = BytesIO(), next(rest := iter(pictures))
    with av.open(file, "w", format="mp4") as container:
        quality = {"qp": "0", "preset": "superfast"} if lossless else {"crf": "16", "preset": "veryfast"}
        stream = container.add_stream("libx264", rate=1, options=quality)
        size = (first.width + first.width % 2, first.height + first.height % 2)
        (stream.width, stream.height), stream.pix_fmt = size, "yuv420p"
        for picture in chain([first], rest):  # a person may have resized the window on the way
            fitted = picture if picture.size == size else ImageOps.pad(picture, size)
            container.mux(stream.encode(av.VideoFrame.from_ndarray(np.asarray(fitted))))
        container.mux(stream.encode())
    return file.getvalue()


def read(path: Path) -> Frames:
    """The frame on screen at each whole second, and the last, scaled down if it is too large."""
    if path.is_file() and not path.stat().st_size:
        raise UsageError(f"{path} is empty. Give a recording of the screen.")
    try:
        with path.open("rb") as file, av.open(file, "r", options=_CONTAINERS) as container:
            frames = list(islice(_each_second(container), MAX_FRAMES + 1))
    except (OSError, av.FFmpegError) as error:
        remedy = "Give an MP4, WebM, AVI or GIF file."
        raise UsageError(f"Cannot read {path} as a video: {error.strerror}. {remedy}") from None
    if not frames:
        raise UsageError(f"{path} has no frames. Give a recording of the screen.")
    if len(frames) > MAX_FRAMES:
        raise UsageError(f"{path} has over {MAX_FRAMES} frames at one a second. Cut it, or speed it up.")
    scale = min(1, MAX_WIDTH / frames[0].width, MAX_HEIGHT / frames[0].height)
    width, height = (max(1, round(side * scale)) for side in (frames[0].width, frames[0].height))
    reformatter = av.video.reformatter.VideoReformatter()
    return np.stack([reformatter.reformat(frame, width, height, "rgb24").to_ndarray() for frame in frames])


def _each_second(container: av.container.InputContainer) -> Iterator[av.VideoFrame]:
    shown, due = None, 0.0
    for stream in container.streams.video[:1]:
        # An AVI file has a fixed rate, and no times at which to show its frames.
        rate = stream.average_rate if container.format.name == "avi" else None
        for number, frame in enumerate(container.decode(stream)):
            time = float(number / rate) if rate else frame.time
            if not shown:
                due = time
            while shown and due < time - 1e-3:
                yield shown
                due += 1
            shown = frame
    if shown:
        yield shown
