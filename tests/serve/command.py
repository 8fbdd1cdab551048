"""A command that serves, in a process of its own. The tests' workers are forked ready, and so is this."""

import multiprocessing
import os
import sys
from contextlib import contextmanager


@contextmanager
def started(*arguments, cwd=None, **environment):
    """Gives the process, its standard output and its standard error."""
    readers, writers = zip(*(multiprocessing.Pipe(duplex=False) for _ in range(2)), strict=True)
    process = multiprocessing.get_context("spawn").Process(
        target=_main, args=(arguments, cwd, environment, writers)
    )
    process.start()
    for writer in writers:
        writer.close()
    try:
        out, err = (os.fdopen(os.dup(reader.fileno())) for reader in readers)
        with out, err:
            yield process, out, err
    finally:
        process.kill()


def _main(arguments, cwd, environment, writers):
    from compbench.cli import main

    os.chdir(cwd or ".")
    os.environ.update(environment)
    for number, writer in enumerate(writers, 1):
        os.dup2(writer.fileno(), number)
        writer.close()
    sys.argv = ["compbench", *map(str, arguments)]
    main()
