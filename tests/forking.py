"""New processes, without the seconds that importing compbench and building the companies' worlds take.

One server does that work, and each process is forked from it. As a spawned process does, it gets its parent's
folder, environment, `sys.path` and streams, and nothing else that its parent has done.
"""

import atexit
import os
import subprocess
import sys
from contextlib import chdir
from multiprocessing import context, forkserver, reduction
from pathlib import Path
from tempfile import TemporaryFile
from unittest.mock import patch

PROGRAM = Path(sys.executable).with_name("compbench")
MAIN = "from compbench.cli import main; main()"
TIMEOUT = 300

_ROOT = Path(__file__).parent.parent
_SHARED = "COMPBENCH_TESTS_FORK_SERVER"
_ENVIRONMENT = dict(os.environ)
_PATH = [str(PROGRAM.parent), *(it for it in sys.path if it not in ("", str(_ROOT), str(PROGRAM.parent)))]


def run_installed(*arguments, **options):
    command = [PROGRAM, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT, **options)


def run_forked(*arguments, cwd=None, env=None, **options):
    """As `run_installed`, which it falls back on for what only a new interpreter can do."""
    if options or not _can_fork(env or os.environ):
        return run_installed(*arguments, cwd=cwd, env=env, **options)
    with TemporaryFile("w+") as out, TemporaryFile("w+") as err:
        process = start(arguments, (out.fileno(), err.fileno()), cwd, env)
        try:
            process.join(TIMEOUT)
            if process.exitcode is None:
                raise subprocess.TimeoutExpired(arguments, TIMEOUT)
        finally:
            process.kill()
        out.seek(0)
        err.seek(0)
        return subprocess.CompletedProcess(arguments, process.exitcode, out.read(), err.read())


def start(arguments, streams, cwd=None, env=None, program=MAIN):
    """The command's process, with these descriptors as its standard output and error."""
    process = _Forked(target=_main, args=(program, [*map(str, arguments)], cwd), env=env, streams=streams)
    process.start()
    return process


def _main(program, arguments, cwd):
    os.chdir(cwd or ".")
    sys.argv, sys.path[:] = [str(PROGRAM), *arguments], _PATH
    try:
        exec(program, {})
    except Exception:  # noqa: BLE001  # multiprocessing would print it in its own way
        sys.excepthook(*sys.exc_info())
        sys.exit(1)


def _can_fork(environment):
    """An interpreter reads these variables only as it starts."""
    names = ("PYTHONPATH", "PYTHONHASHSEED", "PYTHONIOENCODING", "PYTHONUTF8", "LANG", "LC_ALL", "TZ")
    return sys.platform == "linux" and all(environment.get(it) == _ENVIRONMENT.get(it) for it in names)


class _Stream:
    """A file descriptor that the child gets a copy of."""

    def __init__(self, descriptor):
        self._descriptor = descriptor

    def __reduce__(self):
        return _detach, (reduction.DupFd(self._descriptor),)


def _detach(copy):
    return copy.detach()


class _Forked(context.ForkServerProcess):
    def __init__(self, *arguments, env=None, streams=(1, 2), **options):
        super().__init__(*arguments, **options)
        self._environment, self._streams = dict(env or os.environ), [*map(_Stream, streams)]
        _start_server()

    def run(self):
        import tests.preloaded  # noqa: F401  # the server says nothing if it could not

        os.environ.clear()
        os.environ.update(self._environment)
        for number, stream in enumerate(self._streams, 1):
            os.dup2(stream, number)
            os.close(stream)
        forkserver._forkserver.ensure_running = lambda: None  # its own children come from the same server
        super().run()

    def _bootstrap(self, *arguments, **options):
        status = super()._bootstrap(*arguments, **options)
        atexit._run_exitfuncs()  # which a forked process would leave out
        return status


def share_server():
    """The test processes that start after this use one server, and none of their own."""
    _start_server()
    os.environ[_SHARED] = forkserver._forkserver._forkserver_address


def _start_server():
    if (server := forkserver._forkserver)._forkserver_address:
        return
    if address := _ENVIRONMENT.get(_SHARED):
        server._forkserver_address, server._forkserver_alive_fd = address, os.open(os.devnull, os.O_WRONLY)
        server.ensure_running = lambda: None
    else:
        forkserver.set_forkserver_preload(["tests.speedups", __name__, "tests.preloaded"])
        with chdir(_ROOT), patch.dict(os.environ, _ENVIRONMENT, clear=True):
            forkserver.ensure_running()


def _process(*arguments, **options):
    return (_Forked if _can_fork(os.environ) else context.SpawnProcess)(*arguments, **options)


context.SpawnContext.Process = staticmethod(_process)
