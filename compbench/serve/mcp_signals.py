"""However a client gets rid of the server that it launched, the server has time to store the episode.

Otherwise an agent that gave up would have no verdict, and would get another try.
"""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_STOPS = (signal.SIGINT, signal.SIGTERM)


def outlive_a_kill() -> None:
    """Returns in a child, in a session of its own. The client knows only the parent, which waits for it.

    When the parent is told to stop, or is killed outright, the child gets SIGTERM.
    """
    listening, holding = os.pipe()
    if child := os.fork():
        for each in _STOPS:
            signal.signal(each, lambda *_: os.kill(child, signal.SIGTERM))
        os._exit(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
    os.close(holding)
    os.setsid()
    main = threading.get_ident()

    def stop_with_the_parent() -> None:
        os.read(listening, 1)
        signal.pthread_kill(main, signal.SIGTERM)

    threading.Thread(target=stop_with_the_parent, daemon=True).start()


@contextmanager
def until_stopped() -> Iterator[None]:
    """A signal ends the block. Any later one is ignored, as clients send several."""

    def ignore_the_rest() -> None:
        for each in _STOPS:
            signal.signal(each, signal.SIG_IGN)

    def stop(*_: object) -> None:
        ignore_the_rest()
        raise KeyboardInterrupt

    with suppress(KeyboardInterrupt):
        for each in _STOPS:
            signal.signal(each, stop)
        try:
            yield
        finally:
            ignore_the_rest()
