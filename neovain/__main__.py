"""The `neovain` command's process."""

import gc
import os
import sys


def main() -> None:
    # The process is short-lived, so collecting garbage and tearing down would be wasted time.
    gc.disable()
    try:
        os._exit(_run())
    except KeyboardInterrupt as interrupt:
        notes = getattr(interrupt, "__notes__", [])
        print("neovain: interrupted", *notes, sep="\n", file=sys.stderr, flush=True)
        os._exit(130)


def _run() -> int:
    from neovain.system import signals

    signals.stop_on_signals()
    try:
        from neovain.cli import run

        return run(sys.argv[1:])
    except Exception:
        if signals.is_stopping():  # the interrupt left some library half way through its work
            raise KeyboardInterrupt from None
        raise


if __name__ == "__main__":
    main()
