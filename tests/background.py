"""A command that serves until it is stopped."""

import os
import signal
from contextlib import closing

from tests import forking


class Background:
    """Its "browser" writes `opened` and the address that it is given to standard error."""

    def __init__(self, *arguments):
        (out, to_out), (err, to_err) = os.pipe(), os.pipe()
        self.stdout, self.stderr = os.fdopen(out), os.fdopen(err)
        environment = os.environ | {"BROWSER": "sh -c 'echo opened $0 >&2' %s"}
        self._process = forking.start(arguments, (to_out, to_err), env=environment)
        os.close(to_out)
        os.close(to_err)

    def opened(self):
        return next(line for line in self.stderr if line.startswith("opened")).split()[1]

    def wait(self):
        self._process.join(30)
        return self._process.exitcode

    def stop(self, by=signal.SIGINT):
        os.kill(self._process.pid, by)
        return self.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with closing(self.stdout), closing(self.stderr):
            self._process.kill()
            self.wait()
