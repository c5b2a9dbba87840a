"""Kill the app at random moments while it saves. Every edit that it called saved must be on disk."""

import random
import signal
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from tests.terminal import TRIMTAB, Terminal
from trimtab.api.inputs.demo import copy_demo
from trimtab.app_model.open_path import open_path
from trimtab.storage.boards import BOARDS

ENDINGS = ("SIGKILL", "SIGKILL", "SIGKILL", "SIGTERM", "hang-up", "vanishing")


def scores(folder):
    state = open_path(folder).state
    assert not state.damaged(BOARDS), state.damaged(BOARDS)
    return [score for gap in state.board.gaps for score in gap.scores.values()]


def one_round(folder, rng):
    """How the app ended, and whether it was in the middle of the burst of edits."""
    before, ending = scores(folder), rng.choice(ENDINGS)
    typed = [score % 5 + 1 for score in before[:30]]
    digits = "".join(f"{score:.0f}" for score in typed)
    with Terminal(*TRIMTAB, folder, controlling=ending != "vanishing") as terminal:
        terminal.wait("importance")
        terminal.send(digits[0])
        terminal.wait("saved")
        for digit in digits[1 : rng.randrange(2, len(digits))]:
            terminal.send(digit)
            terminal.receive(rng.uniform(0, 0.01))
        time.sleep(rng.uniform(0, 0.01))
        if ending.startswith("SIG"):
            terminal.process.send_signal(getattr(signal, ending))
        else:
            terminal.hang_up()
        terminal.exit_code()
    now = scores(folder)
    kept = sum(old != new for old, new in zip(before, now, strict=True))
    assert kept >= 1 and now == typed[:kept] + before[kept:], (ending, before, now)
    return ending, any(folder.glob(".trimtab/boards/.*.tmp"))


def main(rounds=200):
    rng, outcomes = random.Random(1), []
    for _ in range(rounds):
        with tempfile.TemporaryDirectory() as scratch:
            outcomes.append(one_round(copy_demo(Path(scratch)), rng))
    endings = ", ".join(
        f"{number} by {name}" for name, number in Counter(name for name, _ in outcomes).items()
    )
    print(f"{rounds} endings ({endings}), {sum(torn for _, torn in outcomes)} in the middle of a write:")
    print("every board was readable and held an unbroken run of the edits, and no process stayed")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
