"""Break a commit at one of its file-system calls."""

import itertools
import os
import signal

import pytest

from neovain.engine import files
from neovain.store import commit

CALLS = "open pwrite fsync replace rename unlink mkdir rmdir fchown fchmod ftruncate"


def break_commit(patch, at, action):
    """Call `action` before each file-system call of a commit, from number `at` on."""
    counter, real = itertools.count(), commit.commit

    def failing(call):
        def wrapper(*arguments, **options):
            if (number := next(counter)) >= at:
                action(number - at)
            return call(*arguments, **options)

        return wrapper

    def broken(*arguments):
        with pytest.MonkeyPatch.context() as inner:
            for name in CALLS.split():
                inner.setattr(os, name, failing(getattr(os, name)))
            return real(*arguments)

    patch.setattr(files, "commit", broken)
    return counter


def killed(call, at):
    """Tell whether the commit that `call` makes got as far as that file-system call."""
    if not (child := os.fork()):
        try:
            break_commit(pytest.MonkeyPatch(), at, lambda _: os.kill(os.getpid(), signal.SIGKILL))
            call()
        finally:
            os._exit(0)
    return os.WIFSIGNALED(os.waitpid(child, 0)[1])
