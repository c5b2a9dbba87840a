"""Which files git has brought in since it was last asked: by a checkout, a pull or a rebase, not a commit."""

import os
from itertools import groupby
from typing import Self

import msgspec

from trimtab.errors import InputError
from trimtab.stack.git import Repository

# While one of these exists, a merge or a rebase has written files without moving HEAD.
_UNFINISHED = ("MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD")


class GitPosition(msgspec.Struct, frozen=True):
    """Where HEAD stood, how long its log of moves was, and what was being merged into it."""

    head: str = ""
    moves: int = 0
    merging: tuple[str, ...] = ()

    def advanced(self, root: str) -> tuple[Self, set[str]]:
        """The position now, and the paths that others' commits changed on the way. Without git, none."""
        repository = Repository(root)

        def rows(*arguments: str, end: str = "\n") -> list[str]:
            return os.fsdecode(repository.run(*arguments)).split(end)[:-1]

        def between(*spans: tuple[str, str]) -> set[str]:
            command = ("diff-tree", "-r", "-t", "-z", "--name-only", "--relative")
            moves = (span for span in spans if self.head and span[0] != span[1])
            return {path for span in moves for path in rows(*command, *span, end="\0")}

        try:
            head = rows("rev-parse", "--verify", "HEAD")[0]
            log = rows("log", "--walk-reflogs", "--format=%H %gs", "HEAD", "--")[::-1]
            merging = rows("rev-list", "--no-walk", "--ignore-missing", *_UNFINISHED, "--")
            # A reset that only takes back the agent's own commit has brought nothing.
            paths = between(*self._spans(log, head))
            paths = paths and paths & between((self.head, head))
            paths |= between(*((head, other) for other in merging if other not in self.merging))
        except InputError:
            return self, set()
        return type(self)(head, len(log), tuple(merging)), paths

    def _spans(self, log: list[str], head: str) -> list[tuple[str, str]]:
        """From where to where each run of moves led. A rebase ends on the agent's own commits, which the
        two ends of its run then have in common."""
        spans, at = [], self.head
        for committed, moves in groupby(log[self.moves :], _is_commit):
            reached = list(moves)[-1].partition(" ")[0]
            if not committed:
                spans.append((at, reached))
            at = reached
        return [*spans, (at, head)]  # the log may be switched off, or have been pruned


def _is_commit(move: str) -> bool:
    action = move.partition(" ")[2]
    return action.startswith(("commit", "revert")) and not action.startswith("commit (merge)")
