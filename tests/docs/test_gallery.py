import re
import runpy
import subprocess
from pathlib import Path

from compbench.task.registry import built_in

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "gallery.md").read_text("utf-8")


def test_the_gallery_is_current():
    assert runpy.run_path(str(DOCS / "gallery.py"))["gallery"]() == PAGE, "Run `make docs`."


def test_a_shell_expands_the_gallerys_patterns_to_exactly_the_variants():
    patterns = [
        f"{family}.{pattern}"
        for family, line in re.findall(r"^### (\S+)$.*?^Variants: (.*?)$", PAGE, re.MULTILINE | re.DOTALL)
        for pattern in re.findall("`([-a-z{},]+)`", line)
    ]
    expanded = subprocess.check_output(["bash", "-c", f"echo {' '.join(patterns)}"], text=True).split()
    assert sorted(expanded) == sorted(
        f"{task.family}.{task.variant}" for task in built_in() if task.level < 3
    )
