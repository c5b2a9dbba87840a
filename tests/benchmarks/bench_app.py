"""The app in a real terminal, beside a bare Textual app: start-up, a key on a large board, and idling."""

import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.terminal import TRIMTAB, Terminal
from trimtab.api.inputs.demo import copy_demo
from trimtab.ranking.board import Board, Criterion, Gap
from trimtab.storage.boards import BOARDS

SIZE = 120, 40
RUNS = 9
BARE = """
from textual.app import App
from textual.widgets import Static
class Bare(App):
    def compose(self):
        yield Static("first frame")
Bare().run()
"""


def status(terminal, file):
    return Path(f"/proc/{terminal.process.pid}/{file}").read_text()


def megabytes(terminal):
    return int(status(terminal, "status").partition("VmHWM:")[2].split()[0]) / 1024


def cpu_seconds(terminal):
    return sum(map(int, status(terminal, "stat").rpartition(")")[2].split()[11:13])) / 100


def await_bytes(terminal, wanted):
    """When these bytes arrive, and how many came with them."""
    data, deadline = b"", time.monotonic() + 60
    while wanted not in data:
        data += terminal.receive(1)
        assert terminal.process.poll() is None and time.monotonic() < deadline, data[-2000:]
    return time.perf_counter(), len(data)


def drain(terminal, seconds):
    """The bytes written until the terminal has been quiet for this long."""
    data = b""
    while chunk := terminal.receive(seconds):
        data += chunk
    return data


def first_frame(command, wanted):
    with Terminal(*command, size=SIZE) as terminal:
        return await_bytes(terminal, wanted)[0] - terminal.started, megabytes(terminal)


def help_seconds():
    start = time.perf_counter()
    subprocess.run([*TRIMTAB, "--help"], capture_output=True, check=True)
    return time.perf_counter() - start


def start_up(scratch):
    table = scratch / "table.csv"
    table.write_text("gap,a,b\nweight,0.6,0.4\nfirst,3,4\nsecond,5,2\n")
    cases = {
        "bare Textual app": ((sys.executable, "-c", BARE), b"first frame"),
        "trimtab demo": ((*TRIMTAB, "demo"), b"4.20"),
        "trimtab FOLDER": ((*TRIMTAB, copy_demo(scratch / "demo")), b"4.20"),
        "trimtab TABLE": ((*TRIMTAB, table), b"3.80"),
    }
    rounds = [
        {name: first_frame(*case) for name, case in cases.items()} | {"trimtab --help": (help_seconds(), 0)}
        for _ in range(RUNS)
    ]
    bare = statistics.median(timings["bare Textual app"][0] for timings in rounds)
    for name in rounds[0]:
        seconds, memory = (statistics.median(timings[name][part] for timings in rounds) for part in (0, 1))
        print(
            f"{name:18} {seconds * 1e3:4.0f} ms  {seconds / bare:.2f}× bare"
            + (f"  {memory:.0f} MB" if memory else "")
        )


def large_board(folder, gaps=10_000, criteria=20):
    rng, names = random.Random(1), [f"c{number}" for number in range(criteria)]
    board = Board(
        tuple(Criterion(name, 1 / criteria, scale=(1, 5)) for name in names),
        tuple(
            Gap(f"g{n}", f"Gap {n}", scores={name: rng.randint(2, 5) for name in names}) for n in range(gaps)
        ),
    )
    (folder / ".trimtab/boards").mkdir(parents=True)
    (folder / BOARDS.path("main")).write_bytes(BOARDS.encode(board))
    return folder


def keys(scratch):
    with Terminal(*TRIMTAB, large_board(scratch / "large"), size=SIZE) as terminal:
        opened = await_bytes(terminal, b"Gap ")[0] - terminal.started
        await_bytes(terminal, "τ".encode())
        drain(terminal, 3)
        print(f"10,000 × 20 opens in {opened:.1f} s")
        for name, key, pause in (("an arrow", "j", 0.3), ("a score", "1", 1.0), ("typing fast", "1", 0.1)):
            times, sizes, wholes = [], [], []
            for _ in range(10):
                start = time.perf_counter()
                terminal.send(key)
                # The cursor's bracket is in the repaint that a key causes, and not in the verdict's.
                painted, size = await_bytes(terminal, b"m]")
                times.append((painted - start) * 1e3)
                sizes.append(size)
                wholes.append(size + len(drain(terminal, pause)))
            print(
                f"{name:12} median {statistics.median(times):3.0f} ms, worst {max(times):3.0f} ms; "
                f"median {statistics.median(sizes):,.0f} bytes, worst {max(sizes):,}; with the ranks and the "
                f"verdict that follow, median {statistics.median(wholes):,.0f}, worst {max(wholes):,}"
            )
            terminal.send("j" + "h" * 11 + "l")
            drain(terminal, 1)
        drain(terminal, 2)
        before = cpu_seconds(terminal)
        written = len(drain(terminal, 5))
        print(f"idle for 5 s: {written} bytes, {cpu_seconds(terminal) - before:.2f} s of CPU")


def main():
    with tempfile.TemporaryDirectory() as scratch:
        start_up(Path(scratch))
        keys(Path(scratch))


if __name__ == "__main__":
    main()
