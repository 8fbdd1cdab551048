"""Playing episodes on a Ray cluster. Each trace comes back through Ray, so no disk is shared."""

import os
import re
import signal
import socket
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, redirect_stdout
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from compbench.agents.custom import is_custom
from compbench.agents.keys import SECRETS
from compbench.env.browser.install import find_browser
from compbench.errors import UsageError, missing_extra
from compbench.runs.format import Job, Loss, Settings, Trace
from compbench.runs.spool import from_parts, in_parts
from compbench.runs.workers import Attempt, Workers, local_workers
from compbench.task.packs.format import Packed
from compbench.task.registry import mount, packed
from compbench.task.task import Mode
from compbench.task.version import BENCHMARK_VERSION

try:
    import ray
    from ray.exceptions import RayError, RayTaskError, RuntimeEnvSetupError
    from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy
except ModuleNotFoundError:
    raise missing_extra("ray", "--ray") from None

PATIENCE = 30
"""Seconds in which a cluster must let the runner in."""

_RELEASE = f"compbench {version('compbench')} with benchmark version {BENCHMARK_VERSION}"
# Stored episodes are large, and a clone's compbench would hide the one that a node has installed.
_NOT_SENT = ["**/episodes/l[1-4].*/", "/compbench/", "/compbench.egg-info/"]

_Sent = tuple[bytes, list[list[Any]]]
"""An outcome, with its spools' parts in Ray's store, which spills to disk. One value would be in memory."""


@contextmanager
def cluster_workers(
    address: str, agent: str, count: int | None = None, mode: Mode = "browser", attempt: Attempt | None = None
) -> Iterator[Workers]:
    """Without a count, there is a worker for each of the cluster's CPUs."""
    is_command = attempt is not None  # it may name any file of the current folder
    # Ray prints the news of a lost node, which would spoil the output of --json.
    with redirect_stdout(sys.stderr), _joined(address, is_command or _is_here(agent)):
        nodes = [node for node in ray.nodes() if node["Alive"] and node["Resources"].get("CPU")]
        if not (count := count or int(sum(node["Resources"]["CPU"] for node in nodes))):
            raise UsageError(f"The cluster at {address} has no CPUs. Add a node, or give --workers to wait.")
        _inspect(nodes, mode)
        # Ray would begin a lost episode again unseen, whereas the runner counts its attempts.
        task = ray.remote(num_cpus=1, max_retries=0)(_play_here)
        stopped: Future[_Sent] = Future()

        def play(agent: str, settings: Settings, job: Job) -> Trace | Loss:
            # The keys are an argument, because Ray logs and displays a job's environment.
            keys = {name: os.environ[name] for name in SECRETS if os.environ.get(name)}
            episode = task.remote(_RELEASE, keys, attempt, agent, settings, job, packed(job.task))
            played: Future[_Sent] = episode.future()
            try:
                sent = wait([played, stopped], return_when=FIRST_COMPLETED).done.pop().result()
            except RayTaskError as error:
                raise error.cause from None
            outcome: Trace | Loss = from_parts(*sent, ray.get)
            return outcome

        # A thread waits for each episode, so that no more than `count` are played at once.
        threads = ThreadPoolExecutor(count)
        try:
            yield Workers(count, lambda *episode: threads.submit(play, *episode))
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
            stopped.set_exception(RuntimeError("The run has stopped."))
            threads.shutdown()


def _is_here(agent: str) -> bool:
    package = re.split("[.:]", agent)[0]
    return is_custom(agent) and (Path(package).is_dir() or Path(f"{package}.py").is_file())


@contextmanager
def _joined(address: str, with_folder: bool) -> Iterator[None]:
    """When the runner leaves, however it does, Ray ends its workers, and with them browsers and agents."""
    _knock(address)
    # Even an empty folder is sent: given none, Ray puts this folder's path first in each node's sys.path.
    folder = {"working_dir": str(Path.cwd()), "excludes": _NOT_SENT if with_folder else ["*"]}
    on_sigterm = signal.getsignal(signal.SIGTERM)
    with ExitStack() as leaving:
        leaving.callback(ray.shutdown)
        try:
            ray.init(address, runtime_env=folder, log_to_driver=False, logging_level="error")
        except RuntimeEnvSetupError as error:
            cause, remedy = _last_line(error), "List what the agent does not need in .rayignore."
            raise UsageError(f"Cannot send this folder to the cluster ({cause}). {remedy}") from None
        signal.signal(signal.SIGTERM, on_sigterm)  # Ray has put in a handler of its own
        yield


def _knock(address: str) -> None:
    """`ray.init` may try for minutes, and logs pages meanwhile, so another process tries first."""
    if not (head := re.fullmatch(r"auto|\[?([\w.:-]+)\]?:(\d{1,5})", address)):
        raise UsageError(f"--ray takes auto, or HOST:PORT as `ray start` prints it, not {address!r}.")
    command = [sys.executable, "-P", "-c", "import ray, sys; ray.init(sys.argv[1])", address]
    try:
        if head[1]:  # a closed port needs no patience
            socket.create_connection((head[1], int(head[2])), PATIENCE).close()
        subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, check=True)
    except subprocess.CalledProcessError as error:
        cause = _last_line(error.stderr)
    except (subprocess.TimeoutExpired, TimeoutError):
        cause = f"no answer in {PATIENCE} s"
    except (OSError, UnicodeError) as error:
        cause = str(error)
    else:
        return
    remedy = "Check the address, and that this machine is one of its nodes."
    raise UsageError(f"Cannot join a Ray cluster at {address} ({cause}). {remedy}")


def _inspect(nodes: list[dict[str, Any]], mode: Mode) -> None:
    """Refuse an unfit node before the first episode. It may even lack the code that would say so."""
    task = ray.remote(num_cpus=0)(_check_here)
    places = (NodeAffinitySchedulingStrategy(node["NodeID"], soft=True) for node in nodes)
    checks = [task.options(scheduling_strategy=place).remote(_RELEASE, mode) for place in places]
    for node, check in zip(nodes, checks, strict=True):
        try:
            ray.get(check)
        except RayError as error:
            if isinstance(error, RayTaskError) and isinstance(error.cause, UsageError):
                raise error.cause from None
            cause = f"The node {node['NodeManagerAddress']} cannot run compbench ({_last_line(error)})"
            raise UsageError(f"{cause}. Install {_RELEASE} where its Ray is.") from None


def _last_line(told: object) -> str:
    return str(told).strip().rpartition("\n")[2].strip().rstrip(".")


# The rest runs on the nodes.

_until_exit = ExitStack()


@contextmanager
def _naming_the_node() -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        raise UsageError(f"On the node {ray.util.get_node_ip_address()}: {error}") from None


@_naming_the_node()
def _check_here(release: str, mode: Mode) -> None:
    if release != _RELEASE:
        raise UsageError(f"It has {_RELEASE}, and the runner has {release}. Install the same on both.")
    if mode == "browser":
        find_browser()


def _play_here(
    release: str,
    keys: dict[str, str],
    attempt: Attempt | None,
    agent: str,
    settings: Settings,
    job: Job,
    pack: list[Packed],
) -> _Sent:
    mount(pack)
    _check_here(release, settings.mode)  # a node may join during the run
    os.environ.update(keys)
    with _naming_the_node():
        return in_parts(_pool(attempt).begin(agent, settings, job).result(), ray.put)


@cache
def _pool(attempt: Attempt | None) -> Workers:
    """A local pool of one gives an episode a process that can end if the harness hangs.

    It lasts as long as Ray's worker, so that the next episode finds the browser running.
    """
    return _until_exit.enter_context(local_workers(1, attempt=attempt))
