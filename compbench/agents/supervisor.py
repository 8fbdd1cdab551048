"""The parent of an agent's process, which sees that nothing the agent started outlives it.

It is a script, in a session of its own, so that it is still there when the runner has been killed. Its
standard input is a socket: the agent ends when that closes, and the agent's exit status is written to it.
"""

import ctypes
import os
import signal
import subprocess
import sys
import threading
from contextlib import suppress

import psutil

_PR_SET_CHILD_SUBREAPER = 36


def supervise(command: list[str], passed: int) -> None:
    if sys.platform == "linux":  # orphans become its children, even those that have left the session
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    signal.signal(signal.SIGTERM, lambda *_: None)  # an agent may send it to its whole group
    agent = subprocess.Popen(command, stdin=subprocess.DEVNULL, pass_fds=[passed])
    os.close(passed)
    threading.Thread(target=_end_when_told, daemon=True).start()
    while (ended := os.wait())[0] != agent.pid:
        pass
    while _kill_descendants():
        with suppress(ChildProcessError):
            os.wait()
    with suppress(OSError):
        os.write(0, str(os.waitstatus_to_exitcode(ended[1])).encode())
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
    supervise(sys.argv[1:], passed=int(sys.argv[-1]))
