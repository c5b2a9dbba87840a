"""Stored reviews, their snapshots of the board, their minutes, and remarks."""

from pathlib import Path

from trimtab.ranking.board import Board
from trimtab.review.records import NEWEST_FORMAT, Remark, Review
from trimtab.storage import files
from trimtab.storage.boards import BOARDS
from trimtab.storage.kinds import Kind

REVIEWS = Kind(
    "reviews", Review, keyed={"people": "name"}, newest=NEWEST_FORMAT, format_of=lambda review: review.format
)
SNAPSHOTS = Kind(
    "snapshots",
    Board,
    keyed=BOARDS.keyed,
    check=BOARDS.check,
    newest=BOARDS.newest,
    format_of=BOARDS.format_of,
)
REMARKS = Kind("notes", Remark)


def start_of(review: str) -> str:
    """The name of the snapshot with which a review began."""
    return f"{review}-start"


def end_of(review: str) -> str:
    return f"{review}-end"


def minutes_path(review: str) -> str:
    """Where a review's minutes are saved, from the opened folder: beside its record."""
    return f"{REVIEWS.path(review).removesuffix('.toml')}.md"


def write_minutes(root: Path, review: str, markdown: str) -> None:
    files.replace_file(files.inside(root, minutes_path(review)), markdown.encode(errors="replace"))
