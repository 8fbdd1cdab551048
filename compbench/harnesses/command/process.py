"""A command while it runs."""

import os
import socket
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from select import POLLIN, poll
from subprocess import PIPE

from compbench.agents.supervisor import Supervised
from compbench.harnesses.command.output import Output

_CHUNK = 1 << 16
_LONGEST_POLL = 86_400
"""Its milliseconds must fit in 32 bits."""


class Process:
    """Its output is read only while it is waited for, and when it is closed."""

    def __init__(
        self,
        command: Sequence[str],
        variables: Mapping[str, str],
        secrets: Mapping[str, str],
        scratch: Path,
        descriptors: Sequence[int],
    ) -> None:
        self._agent = Supervised(command, variables, scratch, pass_fds=descriptors, stdout=PIPE, stderr=PIPE)
        self.stdout, self.stderr = Output(secrets), Output(secrets)
        out, err = self._agent.supervisor.stdout, self._agent.supervisor.stderr
        assert out
        assert err
        self._pipes = {out.fileno(): self.stdout, err.fileno(): self.stderr}
        self.has_exited = False
        """By itself, or at least not by `close`."""

    def wait(self, seconds: float, unless: socket.socket | None = None) -> None:
        """Until it exits, the time is up, or `unless` can be read."""
        deadline, lifeline, watching = time.monotonic() + seconds, self._agent.lifeline.fileno(), poll()
        alarms = {lifeline, unless.fileno()} if unless else {lifeline}
        for descriptor in (*self._pipes, *alarms):
            watching.register(descriptor, POLLIN)
        while (left := deadline - time.monotonic()) > 0:
            ready = {descriptor for descriptor, _ in watching.poll(1000 * min(left, _LONGEST_POLL))}
            for pipe in ready & self._pipes.keys():
                if not self._read(pipe):
                    watching.unregister(pipe)
            if ready & alarms:
                self.has_exited = lifeline in ready
                return

    def close(self) -> int:
        """It ends with all that it has started. This gives its exit status."""
        status = self._agent.close()
        with self._agent.supervisor:  # which closes the pipes
            for pipe in list(self._pipes):
                os.set_blocking(pipe, False)  # outside Linux, a daemon may still have the other end
                with suppress(BlockingIOError):
                    while self._read(pipe):
                        pass
            self._pipes.clear()
        return status

    def _read(self, pipe: int) -> bool:
        self._pipes[pipe].add(chunk := os.read(pipe, _CHUNK))
        return bool(chunk)
