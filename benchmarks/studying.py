"""How long a study's pages take with 30 participants at once. Alone: python -m benchmarks.studying"""

import random
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median, quantiles

import httpx

from compbench.runs.jobs import choose_jobs
from compbench.study.folder import Study

PARTICIPANTS = 30
SECONDS = 30
_PAGES = (
    "/incident",
    "/incident/new",
    "/knowledge?q=protocol",
    "/catalog",
    "/report",
    "/search?q=laptop",
    "/",
)


def participate(url: str, pause: float) -> list[float]:
    """Open a page after each pause, tell of the click as a browser would, and hand in after twenty pages."""
    dice, waits, ends = random.Random(url), list[float](), time.monotonic() + SECONDS
    with httpx.Client(base_url=url, follow_redirects=True, trust_env=False, timeout=60) as client:
        client.post("/consent"), client.post("/answers")
        for position in range(10):
            time.sleep(dice.uniform(0, 2 * pause))
            client.post(f"/{position}/begin").raise_for_status()
            framed = 'title="Content"' in client.get(f"/{position}/app/").text
            for number in range(20):
                time.sleep(dice.uniform(0, 2 * pause))
                if (started := time.monotonic()) > ends:
                    return waits
                client.post(f"/{position}/signal", json=[{"id": str(number), "verb": "click"}])
                client.get(f"/{position}/app{'/frame' * framed}{dice.choice(_PAGES)}").raise_for_status()
                waits.append(time.monotonic() - started)
            client.post(f"/{position}/end", data={"kind": "done"}).raise_for_status()
    return waits


def latencies(pause: float) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        study = Study.create(Path(folder), choose_jobs("human", [], None), PARTICIPANTS)
        command = [str(Path(sys.executable).with_name("compbench")), "study", "serve", folder, "--port", "0"]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        ) as server:
            try:
                assert server.stdout
                (url,) = re.findall(r"http://\S+", server.stdout.readline())
                links = [url + seat.home for seat in study.plan.seats]
                with ThreadPoolExecutor(PARTICIPANTS) as people:
                    return [
                        wait
                        for waits in people.map(participate, links, [pause] * len(links))
                        for wait in waits
                    ]
            finally:
                server.terminate()


if __name__ == "__main__":
    print("| Mean pause, s | Pages a second | Median, ms | 95%, ms | Slowest, ms |\n|---|---|---|---|---|")
    for pause in (2, 0):
        waits = [1000 * wait for wait in latencies(pause)]
        figures = (len(waits) / SECONDS, median(waits), quantiles(waits, n=20)[-1], max(waits))
        print(f"| {pause} | {' | '.join(f'{figure:,.0f}' for figure in figures)} |")
