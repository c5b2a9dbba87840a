"""Which of its boards a folder opens on."""

from collections.abc import Collection

from trimtab.storage.boards import MAIN


def usual_board(names: Collection[str]) -> str:
    """The board that a folder opens on: `main`, else the first by name."""
    return MAIN if MAIN in names else min(names, default=MAIN)
