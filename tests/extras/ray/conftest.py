"""A Ray cluster on loopback, which asks nothing of any other host."""

import os
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import pytest

from compbench.env.browser.install import find_browser
from tests.forking import run_installed

NODE = {
    "node_ip_address": "127.0.0.1",
    "num_cpus": 1,
    "resources": {"TPU": 0},  # Ray would ask Google's metadata address about one that it found
}
# By default Ray takes some 20 s to give a node up.
ALERT = {"health_check_initial_delay_ms": 0, "health_check_period_ms": 500}


@pytest.fixture
def compbench():
    """Ray sends the runner's own `sys.path` and script to the nodes, so the command must be the real one."""
    return run_installed


@pytest.fixture(scope="module")
def ray_home():
    """Ray reads its settings as it is imported, so no test imports it sooner."""
    # pytest's own folders make too long a path for Ray's sockets.
    with TemporaryDirectory() as home, pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("RAY_", "OPENAI_"))]:
            patch.delenv(name)
        patch.setenv("COMPBENCH_BROWSER", str(find_browser()))  # which may lie in the real home
        patch.setenv("HOME", home)
        patch.setenv("RAY_TMPDIR", home)
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        # Even so a head reports that they are off, and without this file it asks the clouds' metadata hosts.
        patch.setenv("RAY_USAGE_STATS_REPORT_URL", "")
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        # On Linux too, this keeps Ray on loopback, and from finding its address by a route to 8.8.8.8.
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        yield Path(home)


@pytest.fixture(scope="module")
def cluster(ray_home):
    """The head alone."""
    from ray.cluster_utils import Cluster

    cluster = Cluster()
    try:
        cluster.add_node(**NODE, include_dashboard=False, no_monitor=True, _system_config=ALERT)
        yield cluster
    finally:
        cluster.shutdown()


class Node:
    """A second node, which differs from the head in its environment."""

    def __init__(self, cluster, **environment):
        with pytest.MonkeyPatch.context() as patch:
            for name, value in environment.items():
                patch.setenv(name, value)
            self.node = cluster.add_node(**NODE)

    def kill(self):
        """As if its machine had lost power."""
        raylet = psutil.Process(self.node.all_processes["raylet"][0].process.pid)
        for process in [raylet, *raylet.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                process.kill()


@pytest.fixture
def add_node(cluster):
    yield lambda **environment: Node(cluster, **environment)
    for node in list(cluster.worker_nodes):
        cluster.remove_node(node)
