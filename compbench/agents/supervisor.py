"""The parent of an agent's process, which sees that nothing the agent started outlives it.

It is a script, in a session of its own, so that it is still there when the runner has been killed. Its
standard input is a socket: the agent ends when that closes, and the agent's exit status is written to it.
"""

import ctypes
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

_PR_SET_CHILD_SUBREAPER = 36
_SCRATCH = "COMPBENCH_SUPERVISED_SCRATCH"


class Supervised:
    """An agent's process, as the process that starts it sees it. The options are those of `Popen`.

    If the starter is killed, the supervisor removes the `scratch` folder for it.
    """

    def __init__(
        self, command: Sequence[str], env: Mapping[str, str], scratch: Path | None = None, **options: Any
    ) -> None:
        self.lifeline, theirs = socket.socketpair()
        """It becomes readable once the agent has ended, with all that it started."""
        with theirs:
            self.supervisor = subprocess.Popen(
                [sys.executable, "-P", __file__, *command],
                env={**env, _SCRATCH: str(scratch or "")},
                stdin=theirs.fileno(),
                start_new_session=True,
                **options,
            )
        self._ending = threading.Lock()
        self.status: int | None = None

    def close(self) -> int:
        """Ends the agent if need be, and gives its exit status. Any thread may call this."""
        with self._ending:
            if self.status is None:
                with suppress(OSError):
                    self.lifeline.shutdown(socket.SHUT_WR)
                with self.lifeline:
                    self.status = int(self.lifeline.recv(16) or -signal.SIGKILL)
                with suppress(ProcessLookupError, PermissionError):  # in case the supervisor was killed
                    os.killpg(self.supervisor.pid, signal.SIGKILL)
                self.supervisor.wait()
            return self.status


def supervise(command: list[str], scratch: str) -> None:
    if sys.platform == "linux":  # orphans become its children, even those that have left the session
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    signal.signal(signal.SIGTERM, lambda *_: None)  # an agent may send it to its whole group
    agent = subprocess.Popen(command, stdin=subprocess.DEVNULL, close_fds=False)
    # What was passed on must close when the agent ends.
    os.closerange(3, 1 + max(int(file.name) for file in Path("/dev/fd").iterdir()))
    threading.Thread(target=_end_when_told, daemon=True).start()
    while (ended := os.wait())[0] != agent.pid:
        pass
    while _kill_descendants():
        with suppress(ChildProcessError):
            os.wait()
    try:
        os.write(0, str(os.waitstatus_to_exitcode(ended[1])).encode())
    except OSError:  # the starter is gone
        if scratch:
            shutil.rmtree(scratch, ignore_errors=True)
    os.killpg(0, signal.SIGKILL)


def _end_when_told() -> None:
    with suppress(ConnectionError):
        os.read(0, 1)
    _kill_descendants()


def _kill_descendants() -> int:
    killed = 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            process.kill()
            killed += 1
    return killed


if __name__ == "__main__":
    supervise(sys.argv[1:], os.environ.pop(_SCRATCH, ""))
