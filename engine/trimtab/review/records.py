"""A review and the remarks made in it, as they are stored."""

import datetime
from typing import Annotated, Literal, get_args

import msgspec
from msgspec.structs import replace

from trimtab.ranking.phrases import quoted
from trimtab.words import capitalized

Step = Literal["people", "score", "weights", "shortlist", "plans", "changes", "minutes"]
STEPS: tuple[Step, ...] = get_args(Step)

NEWEST_FORMAT = 2

RemarkKind = Literal["note", "decision", "approval", "question"]
REMARK_KINDS: tuple[RemarkKind, ...] = get_args(RemarkKind)

PICK_SUBJECT = "the set to do"
"""The subject of the decision that "pick these" records."""

Points = Annotated[float, msgspec.Meta(ge=0)]


class ReviewPart(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A part of a review's files."""


class Person(ReviewPart, frozen=True, kw_only=True):
    name: str
    points: dict[str, Points] = {}
    """Their weights by criterion, with any total."""
    table: str = ""
    """The file that their own scores came from."""


class Dispute(ReviewPart, frozen=True, kw_only=True):
    """A cell on which people's tables lie far apart. Until it is settled the board has their mean."""

    gap: str
    criterion: str
    scores: dict[str, float]
    settled: bool = False


class PlanState(ReviewPart, frozen=True, kw_only=True):
    """How far a plan had come."""

    title: str
    gate: str
    sessions: int
    done: int = 0
    failed: bool = False
    needs_approval: bool = False
    approved_by: str = ""
    gaps: tuple[str, ...] = ()


class Ending(ReviewPart, frozen=True, kw_only=True):
    """What the minutes need and the folder will not keep: plans go on, and the stack changes."""

    date: datetime.date
    next_session: str = ""
    plans: dict[str, PlanState] = {}


class ReviewedChange(ReviewPart, frozen=True, kw_only=True):
    """The summary of the change that a meeting stepped through. The first row of `assets` is the header."""

    title: str
    verdict: str
    assets: tuple[tuple[str, ...], ...] = ()
    points: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if len({len(row) for row in self.assets}) > 1:
            raise ValueError("the rows of assets differ in length")


class Review(ReviewPart, frozen=True, kw_only=True):
    """One meeting. Its board as it was at the start and at the end is kept in two snapshots."""

    board: str
    date: datetime.date
    number: int = 1
    """Which of that day's reviews it is."""
    step: Step = STEPS[0]
    weighed: bool = False
    """Whether weights have been chosen since anyone last changed their points."""
    tables: str = ""
    """Whether the differences between people's tables change the shortlist, in a sentence."""
    disputes: tuple[Dispute, ...] = ()
    plans_before: dict[str, PlanState] = {}
    base: str = ""
    head: str = ""
    """With `base`, the range in front of the meeting, so that a follower sees it too."""
    change: ReviewedChange | None = None
    end: Ending | None = None
    people: tuple[Person, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(person.name for person in self.people)

    @property
    def format(self) -> int:
        """Format 1 has no step for changes."""
        return NEWEST_FORMAT if self.step == "changes" or self.base or self.head or self.change else 1

    def renamed(self, old: str, new: str) -> "Review":
        """With everyone's points, and the disputes, under a criterion's new name."""
        people = tuple(
            replace(person, points={new if name == old else name: n for name, n in person.points.items()})
            for person in self.people
        )
        disputes = tuple(replace(d, criterion=new) if d.criterion == old else d for d in self.disputes)
        return replace(self, people=people, disputes=disputes)


class Remark(ReviewPart, frozen=True, kw_only=True):
    """A note, a decision, an approval or an open question, on whatever had focus."""

    kind: RemarkKind
    text: str
    by: str
    date: datetime.date
    subject: str = ""
    """What had focus, in words."""
    board: str = ""
    gap: str = ""
    plan: str = ""
    owner: str = ""
    due: datetime.date | None = None
    review: str = ""
    """The review that it was made in, if any."""

    def is_on(self, gap: str, title: str) -> bool:
        """A screen that knows the gap in focus by its title alone leaves only the subject to go by."""
        return self.gap == gap if self.gap else self.subject == f"gap {title}"


def remark_line(remark: Remark, *, subject: bool = True) -> str:
    """`Gap Evals: Start on Monday. Owner Bo, due 2026-03-09. (Ana, 2026-03-02)`"""
    text = remark.text or "approved"
    text += "" if text.endswith((".", "?", "!")) else "."
    name = remark.subject.removeprefix("gap ")
    about = remark.subject if name == remark.subject else f"gap {quoted(name)}"
    about = f"{capitalized(about)}: " if subject and about else ""
    duties = (("owner", remark.owner), ("due", remark.due))
    duty = ", ".join(f"{word} {value}" for word, value in duties if value)
    duty = f" {capitalized(duty)}." if duty else ""
    return f"{about}{text}{duty} ({', '.join(filter(None, (remark.by, str(remark.date))))})"
