import wave
from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image

from compbench.errors import UsageError
from compbench.judge import video


def record(file, shades, rate=1, size=(64, 48), codec="libx264"):
    with av.open(file, "w") as container:
        stream = container.add_stream(codec, rate=rate)
        stream.width, stream.height = size
        for shade in shades:
            container.mux(stream.encode(av.VideoFrame.from_image(Image.new("RGB", size, (shade,) * 3))))
        container.mux(stream.encode())
    return file


def shades_of(file):
    return [round(frame.mean() / 10) * 10 for frame in video.read(file)]


def test_what_stands_still_stays_equal_in_a_lossless_video(tmp_path):
    noise = np.random.default_rng(0).integers(0, 255, (64, 96, 1), np.uint8).repeat(3, axis=2)
    screens = [noise.copy() for _ in range(3)]
    screens[1][:8, :8] = 0
    (file := tmp_path / "a.mp4").write_bytes(video.encode([*map(Image.fromarray, screens)], lossless=True))
    first, second, third = video.read(file)
    assert np.array_equal(first, third)
    assert np.argwhere(first != second).max(axis=0).tolist() == [7, 7, 2]


@pytest.mark.parametrize(
    ("name", "codec"), [("a.mp4", "libx264"), ("a b: c.WEBM", "libvpx"), ("a.avi", "libx264")]
)
def test_a_recording_gives_a_frame_a_second_and_its_last(tmp_path, name, codec):
    file = record(tmp_path / name, range(0, 120, 10), rate=5, codec=codec)
    assert shades_of(file) == [0, 50, 100, 110]


def test_a_frame_that_stays_on_screen_is_given_for_each_second(tmp_path):
    assert shades_of(record(tmp_path / "a.mp4", [0, 100], rate=Fraction(1, 3))) == [0, 0, 0, 100]


def test_a_large_recording_is_scaled_down(tmp_path):
    assert video.read(record(tmp_path / "a.mp4", [0], size=(1920, 1200))).shape == (1, 720, 1152, 3)


def test_a_hundred_frames_are_the_most(tmp_path):
    assert len(video.read(record(tmp_path / "a.mp4", [0] * 100))) == 100
    for shades, rate in ([0] * 101, 1), ([0, 0], Fraction(1, 5000)):
        with pytest.raises(UsageError, match="has over 100 frames"):
            video.read(record(tmp_path / "b.mp4", shades, rate))


def sound(file):
    with wave.open(str(file), "wb") as stream:
        stream.setparams((1, 2, 8000, 0, "NONE", ""))
        stream.writeframes(bytes(1600))


def playlist(file):
    record(file.with_name("other.mp4"), [0])
    file.write_text("ffconcat version 1.0\nfile other.mp4\n")


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda file: file.write_bytes(b""), "is empty"),
        (lambda file: file.write_text("Not a video."), "Cannot read"),
        (lambda file: file.write_bytes(file.read_bytes()[:900]), "Cannot read"),
        (lambda file: file.unlink(), "No such file"),
        (sound, "Cannot read"),
        (playlist, "Cannot read"),
    ],
)
def test_a_file_that_is_no_video_is_refused(tmp_path, spoil, said):
    spoil(file := record(tmp_path / "a.mp4", range(20)))
    with pytest.raises(UsageError, match=said):
        video.read(file)


def test_an_episode_becomes_a_video_with_a_frame_a_step(compbench, new_run, trace, tmp_path):
    run, out = new_run(), tmp_path / "videos/a.mp4"
    run.add(trace())
    run.add(trace(seed=1, observe="text"))

    def film(*which):
        return compbench("judge", "video", run.path, "--out", out, *which)

    assert "2 episodes of" in film().stderr
    assert "has no screenshots" in film("--seed", 1).stderr
    assert film("--seed", 0).stdout.startswith("Wrote 4 frames")
    assert video.read(out).shape == (4, 90, 160, 3)
    assert "new file that ends in .mp4" in film("--seed", 0).stderr
