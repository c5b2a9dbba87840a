"""Kill `apply` and `undo` at random moments, and see that each session is whole or absent.

python -m tests.benchmarks.bench_apply_kills [KILLS]
"""

import os
import random
import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from tests.engine.change.stacks import OLD, hub, picture, saved, step, write
from trimtab.api.status import status
from trimtab.api.undo import undo

SKILL_FILES = {f".claude/skills/{OLD}/notes/{n}.md": f"Note {n}.\n" * 50 for n in range(12)}


def seconds_in_child(work, kill_after=None):
    """Run the work in a fork, which has nothing left to import, so that the kills fall on the work itself."""
    start = time.monotonic()
    if (child := os.fork()) == 0:
        try:
            work()
        finally:
            os._exit(0)
    if kill_after is not None:
        time.sleep(kill_after)
        os.kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    return time.monotonic() - start


def main():
    kills, chance, seen = int(sys.argv[1]) if sys.argv[1:] else 300, random.Random(1), Counter()
    with tempfile.TemporaryDirectory() as name:
        os.environ["XDG_CACHE_HOME"] = f"{name}/cache"
        first, last, root = (Path(name) / part for part in ("first", "last", "stack"))
        saved(write(first, hub(4) | SKILL_FILES))
        whole = [picture(shutil.copytree(first, last))]
        while step(last).written:
            whole.append(picture(last))
        works = {
            "apply": (first, lambda: step(root, all=True)),
            "undo": (last, lambda: [undo("p", stack=root) for _ in whole[1:]]),
        }
        lasts = {}
        for _ in range(kills + len(works)):
            what = next(
                (work for work in works if work not in lasts), chance.choice(["apply", "apply", "undo"])
            )
            shutil.rmtree(root, ignore_errors=True)
            shutil.copytree(works[what][0], root)
            if what not in lasts:
                lasts[what] = seconds_in_child(works[what][1])
                continue
            seconds_in_child(works[what][1], chance.uniform(0, lasts[what]))
            halfway = picture(root) not in whole
            passed = sum(session.checkpoint == "passed" for session in status("p", stack=root).sessions)
            sound = picture(root) == whole[passed]
            ends = step(root, all=True).blocked is None and picture(root) == whole[-1]
            seen[what, "FAULT" if not (sound and ends) else "taken back" if halfway else "whole at once"] += 1
    for (what, outcome), number in sorted(seen.items()):
        print(f"{what:6} {outcome:14} {number:4}")
    sys.exit(any(outcome == "FAULT" for _, outcome in seen))


if __name__ == "__main__":
    main()
