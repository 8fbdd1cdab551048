"""Notes each host that Python reaches for, and refuses all but loopback. Workers load this as they start."""

import os
import sys
from pathlib import Path

LOG = Path(os.environ["HOSTS_LOG"])


def watch(event, arguments):
    if event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    elif event in ("socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    else:
        return
    # Libraries swallow the refusal, so it takes a record to fail the test.
    with LOG.open("a") as log:
        print(os.getpid(), host, file=log)
    if host != "127.0.0.1":
        raise ConnectionRefusedError(f"Tests stay on loopback, and {host} is not.")


sys.addaudithook(watch)
