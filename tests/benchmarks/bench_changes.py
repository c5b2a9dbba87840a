"""The Changes screen in a real terminal, beside `check` and a first frame. Takes [FOLDER BASE]."""

import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.bench_app import SIZE, await_bytes, cpu_seconds, drain
from tests.engine.checks.repositories import Repo, skill, skill_path
from tests.terminal import TRIMTAB, Terminal

RUNS = 3
MOVES = 20


def branch(folder, skills=400, changed=40):
    def text(number, verb):
        steps = "".join(
            f"{step}. {verb if step % 20 == 0 else 'Read'} part {number}.{step}.\n" for step in range(100)
        )
        return skill(f"task-{number}", f"{steps}Then use the `task-{number // 4}` skill.\n")

    repo = Repo(folder, {})
    for key, value in (("name", "Ada"), ("email", "ada@example.com")):
        repo.git("config", f"user.{key}", value)
    repo.write({skill_path(f"task-{n}"): text(n, "Skim") for n in range(skills)}).commit()
    repo.write({skill_path(f"task-{n}"): text(n, f"Check {n} times") for n in range(changed)}).commit()
    return folder, "HEAD~1"


def one_round(folder, base):
    start = time.perf_counter()
    subprocess.run([*TRIMTAB, "check", folder, "--base", base], capture_output=True)
    check = time.perf_counter() - start
    with Terminal(*TRIMTAB, folder, "--screen", "gaps", size=SIZE) as terminal:
        frame = await_bytes(terminal, b"Gaps")[0] - terminal.started
    with Terminal(*TRIMTAB, folder, "--base", base, size=SIZE) as terminal:
        return check, frame, await_bytes(terminal, b"caller")[0] - terminal.started


def moves(folder, base):
    with Terminal(*TRIMTAB, folder, "--base", base, size=SIZE) as terminal:
        await_bytes(terminal, b"caller")
        drain(terminal, 2)
        times, sizes, before = [], [], cpu_seconds(terminal)
        for key in "j" * (MOVES // 2) + "k" * (MOVES // 2):
            start = time.perf_counter()
            terminal.send(key)
            painted, size = await_bytes(terminal, b" of ")
            times.append((painted - start) * 1e3)
            sizes.append(size + len(drain(terminal, 0.3)))
        print(
            f"to the next asset: median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms, "
            f"{(cpu_seconds(terminal) - before) / MOVES * 1e3:.0f} ms of CPU; "
            f"median {statistics.median(sizes):,.0f} bytes"
        )
        before = cpu_seconds(terminal)
        written = len(drain(terminal, 5))
        print(f"idle for 5 s: {written} bytes, {cpu_seconds(terminal) - before:.2f} s of CPU")


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folder, base = sys.argv[1:] or branch(Path(scratch))
        rounds = [one_round(folder, base) for _ in range(RUNS + 1)][1:]  # the first fills the cache
        check, frame, screen = map(statistics.median, zip(*rounds, strict=True))
        print(
            f"check {check:.2f} s, first frame {frame:.2f} s, "
            f"the screen {screen:.2f} s: {screen / (check + frame):.2f}×"
        )
        moves(folder, base)


if __name__ == "__main__":
    main()
