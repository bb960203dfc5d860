"""Task functions for the tests of `bandkin.workers`, where worker processes can import them."""

import os
import time
from pathlib import Path


def scaled(number, factor):
    print("chatter that must not reach the pipe")
    time.sleep(0.02)
    return number * factor


def dies_on_three(number):
    if number == 3:
        os._exit(9)
    return number


def announce_and_sleep(path):
    Path(path).write_text(str(os.getpid()))
    time.sleep(600)


def examine_or_crash(path, *shared):
    from bandkin.sources.music.scan import examine

    if path.stem == "crash":
        os._exit(139)
    return examine(path, *shared)
