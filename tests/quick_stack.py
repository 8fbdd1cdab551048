"""Playwright calls `inspect.stack` at every turn. This one saves the time of reading each frame's source."""

import inspect
import traceback


def _stack(context=1):
    frames = traceback.walk_stack(inspect.currentframe().f_back)
    return [
        inspect.FrameInfo(it, it.f_code.co_filename, line, it.f_code.co_name, None, None)
        for it, line in frames
    ]


inspect.stack = _stack
