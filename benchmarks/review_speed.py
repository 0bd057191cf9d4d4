"""Time from a proposal reaching the helper to its diff on the screen, on our own Neovim."""

import json
import os
import socket
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from measure import row, table

sys.path.append(str(Path(__file__).parent.parent / "tests/support"))
from review_user import REVIEW, reviewer

SIZES = (200, 2_000, 20_000)
RUNS = 9


def source(size):
    return "".join(f"def f{n}(x):\n    y = x + {n}\n    return y\n\n" for n in range(size // 4))


def patch(size):
    """Ten hunks, spread over the file."""
    hunks = (
        f"@@ def f{n}(x):\n-    y = x + {n}\n+    y = x - {n}\n"
        for n in range(0, size // 4, size // 40)
    )
    return f"*** Begin Patch\n*** Update File: a.py\n{''.join(hunks)}*** End Patch\n"


def time_review(user, address, request):
    with socket.socket(socket.AF_UNIX) as agent:
        agent.connect(address)
        start = time.perf_counter()
        agent.sendall(request)
        user.sees(REVIEW)
        taken = time.perf_counter() - start
        user.keys("r")
        agent.recv(1000)
    user.sees_no(REVIEW)
    return taken * 1000


def measure(folder, size):
    Path(folder, "a.py").write_text(source(size))
    request = json.dumps({"patch": patch(size)}).encode() + b"\n"
    with reviewer(folder, "a.py") as user:
        user.open("fake", "fake>")
        words = Path(folder, ".fake-agent").read_text().split()
        address = next(word for word in words if "hook-" in word)
        first, *rest = (time_review(user, address, request) for _ in range(RUNS + 1))
    return first, median(rest), min(rest)


def main():
    table("From proposal to visible diff, ms", "Lines", "First", "Median", "Best")
    for size in SIZES:
        with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as state:
            os.environ["XDG_STATE_HOME"] = state
            row(f"{size:,}", *measure(folder, size))


if __name__ == "__main__":
    main()
