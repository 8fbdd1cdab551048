import threading
from concurrent.futures import ThreadPoolExecutor

from compbench.runs.folder import RunFolder
from compbench.runs.format import Job, Settings
from compbench.runs.shared_run import reserved
from compbench.serve import episode
from compbench.serve.mcp_launch import launched


class Announcing:
    """A lock that tells when somebody has to wait for it."""

    def __init__(self):
        self._lock, self.waited_for = threading.Lock(), threading.Event()

    def __enter__(self):
        if not self._lock.acquire(blocking=False):
            self.waited_for.set()
            self._lock.acquire()

    def __exit__(self, *_):
        self._lock.release()


def test_a_client_that_leaves_while_its_episode_is_staged_has_not_failed(tmp_path, monkeypatch):
    staging, lock = threading.Event(), Announcing()

    def slowly(*arguments, stage=episode.Recording):
        staging.set()
        assert lock.waited_for.wait(60)
        return stage(*arguments)

    monkeypatch.setattr(episode, "Recording", slowly)
    plan = [Job(task="l1.knowledge.fact", seed=0)]
    with (
        ThreadPoolExecutor() as client,
        reserved(tmp_path, "mcp", Settings(mode="tools", observe="text"), plan) as reservation,
        launched(reservation, "127.0.0.1", lambda _: None) as launch,
    ):
        launch._lock = lock
        client.submit(launch._begun)
        assert staging.wait(60)
    folder = RunFolder.open(tmp_path)
    assert list(folder.results()) == []
    assert "being staged" in folder.discarded()[0].error
