"""What makes the tests' own processes quicker, and changes nothing that they do."""

import gc
import inspect
import traceback


def _stack(context=1):
    """Playwright calls `inspect.stack` at every turn, and has no use for the source lines that it reads."""
    frames = traceback.walk_stack(inspect.currentframe().f_back)
    return [
        inspect.FrameInfo(it, it.f_code.co_filename, line, it.f_code.co_name, None, None)
        for it, line in frames
    ]


inspect.stack = _stack
gc.set_threshold(50_000)
