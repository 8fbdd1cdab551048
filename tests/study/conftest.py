import re
import ssl
from contextlib import ExitStack

import httpx
import pytest

from compbench.runs.jobs import choose_jobs
from compbench.study.folder import Study
from compbench.study.questionnaire import Questionnaire
from compbench.study.server import serving
from tests.background import Background

_TLS = ssl.create_default_context()  # or each client would load the certificates again


class Scripted:
    """A participant without a browser. Such participants are test data, and never a human result."""

    def __init__(self, url, seat):
        self.seat = seat
        self.link = f"{url}/p/{seat.token}"
        self.client = httpx.Client(follow_redirects=True, trust_env=False, timeout=120, verify=_TLS)

    def get(self, path=""):
        return self.client.get(self.link + path)

    def post(self, path, json=None, **form):
        return self.client.post(self.link + path, data=form or None, json=json)

    def reach(self, position):
        """Give up whatever comes before, and begin it. The tasks start at 3, or at 2 if all are shifts."""
        skipped = [f"{earlier}/{step}" for earlier in range(position) for step in ("begin", "end")]
        form = {"occupation": "Clerk", "kind": "give-up"}
        for path in ("consent", "answers", *skipped, f"{position}/begin"):
            assert self.client.post(f"{self.link}/{path}", data=form, follow_redirects=False).is_redirect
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
            process = stack.enter_context(Background("study", "serve", folder, "--port", port))
            url = re.search(r"http://\S+", process.stdout.readline())[0]
            people = [Scripted(url, seat) for seat in Study.open(folder).plan.seats]
            for person in people:
                stack.callback(person.client.close)
            return process, url, people

        yield start
