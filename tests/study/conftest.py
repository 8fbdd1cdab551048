import re
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest

from compbench.runs.jobs import choose_jobs
from compbench.study.folder import Study
from compbench.study.questionnaire import Questionnaire
from compbench.study.server import serving


class Scripted:
    """A participant without a browser. Such participants are test data, and never a human result."""

    def __init__(self, url, seat):
        self.seat = seat
        self.link = f"{url}/p/{seat.token}"
        self.client = httpx.Client(follow_redirects=True, trust_env=False, timeout=120)

    def get(self, path=""):
        return self.client.get(self.link + path)

    def post(self, path, json=None, **form):
        return self.client.post(self.link + path, data=form or None, json=json)

    def reach(self, position):
        """Give up whatever comes before, and begin it. The tasks start at 3."""
        self.post("/consent"), self.post("/answers", occupation="Clerk")
        for earlier in range(position):
            self.post(f"/{earlier}/begin"), self.post(f"/{earlier}/end", kind="give-up")
        self.post(f"/{position}/begin").raise_for_status()
        return self

    def open(self, position, path):
        page = self.get(f"/{position}/app{path}")
        return self.get(f"/{position}/app/frame{path}") if 'title="Content"' in page.text else page


@pytest.fixture
def new_study(tmp_path):
    def create(*tasks, participants=2, **options):
        return Study.create(tmp_path / "study", choose_jobs(None, tasks, "0"), participants, **options)

    return create


@pytest.fixture
def served():
    """Serves a study in this process, and gives its people. Another call restarts it, and None stops it."""
    with ExitStack() as stack:

        def start(study):
            stack.close()
            if not study:
                return []
            server = stack.enter_context(serving(study, Questionnaire(study.path)))
            people = [Scripted(server.url, seat) for seat in study.plan.seats]
            for person in people:
                stack.callback(person.client.close)
            return people

        yield start


@pytest.fixture
def command():
    """Runs `compbench study serve`, and gives the process, its address and its participants."""
    with ExitStack() as stack:

        def start(folder, port=0):
            line = [
                Path(sys.executable).with_name("compbench"),
                "study",
                "serve",
                folder,
                "--port",
                str(port),
            ]
            process = stack.enter_context(subprocess.Popen(line, stdout=subprocess.PIPE, text=True))
            stack.callback(process.send_signal, signal.SIGTERM)
            url = re.search(r"http://\S+", process.stdout.readline())[0]
            return (
                process,
                url,
                lambda: [stack_up(Scripted(url, seat)) for seat in Study.open(folder).plan.seats],
            )

        def stack_up(person):
            stack.callback(person.client.close)
            return person

        yield start
