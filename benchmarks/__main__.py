"""Prints the measurements as Markdown, and exits 1 if a target is missed. Run it on an idle machine."""

import os
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from compbench.task.suites import suite

from . import application, calling, replays, reporting, shifts
from .processes import apart
from .replays import Script, Timings
from .stock import playwright_browsers

DELAYS = (0.0, 0.01, 0.025, 0.05, 0.1, 0.2, 0.5)


def tuned_stock(scripts: Sequence[Script]) -> tuple[float, Timings]:
    """Stock's timings at the smallest delay with which it completes every episode."""
    for delay in DELAYS:
        if (timings := apart(replays.stock, scripts, 0, delay)).passed == len(scripts):
            return delay, timings
    raise RuntimeError("A stock BrowserEnv does not complete the episodes at any delay.")


def table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in (headings, ["---"] * len(headings), *rows))


def milliseconds(seconds: float) -> str:
    return f"{1000 * seconds:,.0f}"


def main() -> int:
    scripts = apart(replays.record, suite("smoke"))
    full, text, screenshot = (
        apart(replays.ours, scripts, observe) for observe in ("full", "text", "screenshot")
    )
    if {full.passed, text.passed, screenshot.passed} != {len(scripts)}:
        raise RuntimeError("The oracle's actions do not replay in compbench's environment.")
    delay, tuned = tuned_stock(scripts)
    default = apart(
        replays.stock, [replace(script, actions=script.actions[:4]) for script in scripts], 1000, 0.5
    )
    floor = apart(replays.floor, scripts)
    staging = apart(application.without_browser)
    usual, large = apart(application.list_scaling)
    characters, page = apart(application.largest_tree)
    early, late = apart(replays.memory_growth, "l3.onboard.standard", (50, 500))
    (_, short), (_, long) = (apart(reporting.seconds, rows) for rows in (10_000, 100_000))

    with_tools, in_browser = (apart(calling.episodes_a_second, mode) for mode in ("tools", "browser"))
    crowded = apart(calling.megabytes_when_crowded)

    contenders = {
        "compbench, full": full,
        "compbench, text": text,
        "compbench, screenshot": screenshot,
        f"Tuned stock (`slow_mo=0`, `pre_observation_delay={delay:g}`)": tuned,
        "Stock with BrowserGym's defaults (four steps an episode)": default,
    }
    rows = [
        [
            name,
            milliseconds(fmean(t.steps)),
            f"{1 / fmean(t.steps):.1f}",
            milliseconds(fmean(t.resets)),
            f"{t.megabytes:.0f}",
        ]
        for name, t in contenders.items()
    ]
    rows += [[f"Floor: `{method}`", milliseconds(seconds), "", "", ""] for method, seconds in floor.items()]
    print(f"{len(scripts)} episodes, {len(full.steps)} steps, {os.cpu_count()} cores.")
    if delay:
        print(f"With less than {delay:g} s of delay, stock missed a late element and failed an episode.")
    print("\n" + table(["Environment", "Step, ms", "Steps/s", "Reset, ms", "PSS, MB"], rows))

    by_full, by_text = (fmean(tuned.steps) / fmean(timings.steps) for timings in (full, text))
    by_reset, share = fmean(tuned.resets) / fmean(full.resets), staging / fmean(full.steps)
    targets = [
        ("Full step, against tuned stock", "at least 3x", f"{by_full:.1f}x", by_full >= 3),
        ("Text step, against tuned stock", "at least 6x", f"{by_text:.1f}x", by_text >= 6),
        ("Reset, against tuned stock", "at least 5x", f"{by_reset:.1f}x", by_reset >= 5),
        (
            "Copy, stage and grade",
            "at most 25% of a full step",
            f"{share:.0%} ({milliseconds(staging)} ms)",
            share <= 0.25,
        ),
        ("PSS at episode 500", "under 500 MB", f"{late:.0f} MB", late < 500),
        (
            "PSS at episode 500, against episode 50",
            "within 10%",
            f"{late / early - 1:+.1%}",
            abs(late / early - 1) <= 0.1,
        ),
        ("A list with ten times the records", "at most 1.3x", f"{large / usual:.2f}x", large <= 1.3 * usual),
        (
            "A report on ten times the rows",
            f"at most {reporting.MOST_GROWTH}x",
            f"{long / short:.1f}x",
            long <= reporting.MOST_GROWTH * short,
        ),
        (
            "Oracle episodes a second with tools, against the text browser",
            f"at least {calling.LEAST_GAIN}x",
            f"{with_tools / in_browser:.0f}x ({with_tools:.1f} against {in_browser:.2f})",
            with_tools >= calling.LEAST_GAIN * in_browser,
        ),
        (
            f"PSS with {calling.OPEN_EPISODES} tool episodes open",
            "under 2 GB",
            f"{crowded:.0f} MB",
            crowded < calling.MOST_MEGABYTES,
        ),
        (
            "Longest tree of a default list or form",
            "under 16,000 characters",
            f"{characters:,} ({page})",
            characters < 16_000,
        ),
        *shifts.targets(),
    ]
    print(
        table(
            ["Measure", "Target", "Measured", "Met"],
            [[*row, "yes" if met else "NO"] for *row, met in targets],
        )
    )
    return not all(met for *_, met in targets)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["PLAYWRIGHT_BROWSERS_PATH"] = str(playwright_browsers(Path(folder)))
        sys.exit(main())
