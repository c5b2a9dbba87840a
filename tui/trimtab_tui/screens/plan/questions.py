"""What a person is asked before a session is applied."""

from collections.abc import Callable
from dataclasses import dataclass, field

from rich.text import Text

from trimtab.api.apply import Leftover
from trimtab.api.plan import PlanOutcome
from trimtab.app_model.plan import PlanPreview
from trimtab.errors import InputError
from trimtab.words import count, one_line
from trimtab_tui import tones
from trimtab_tui.dialogs.choice import Choice, Option, confirmation
from trimtab_tui.dialogs.form import Field, Form, Values
from trimtab_tui.shell.part import Part

_MENTIONS_SHOWN = 3


@dataclass
class Answers:
    possible: list[str] = field(default_factory=list)
    mentions: bool = False
    run_commands: bool = False


class Questions:
    """Each possible reference, then the mentions, then the team's commands. Escape applies nothing."""

    def __init__(self, part: Part, plan: PlanOutcome, then: Callable[[Answers], object]) -> None:
        self._part, self._then, self._answers = part, then, Answers()
        offered = [leftover for leftover in plan.leftovers if leftover.offered]
        self._possible = [leftover for leftover in offered if leftover.certainty == "possible"]
        self._mentions = [leftover for leftover in offered if leftover.certainty == "mention"]

    def begin(self, at: int = 0) -> None:
        if at >= len(self._possible):
            self._ask_mentions()
            return
        leftover = self._possible[at]

        def answered(answer: str) -> None:
            self._answers.possible += [leftover.place] if answer == "y" else []
            self.begin(len(self._possible) if answer == "a" else at + 1)

        options = [
            Option("y", "Rewrite it", key="y"),
            Option("n", "Leave it", key="n"),
            Option("a", "Leave it, and all the rest", key="a"),
        ]
        intro = [tones.text((leftover.place, tones.MUTED)), tones.text(leftover.quote)]
        title = f"Is this a reference? ({at + 1} of {len(self._possible)})"
        self._part.ask(Choice(title, options, intro=intro, cursor=1), answered)

    def _ask_mentions(self) -> None:
        def answered(rewrite: bool) -> None:
            self._answers.mentions = rewrite
            self._ask_commands()

        if not self._mentions:
            answered(False)
            return
        risky_first = sorted(self._mentions, key=lambda mention: not mention.risky)
        lines = [line for mention in risky_first[:_MENTIONS_SHOWN] for line in _mention_lines(mention)]
        lines += [tones.text(f"and {more:,} more")] if (more := len(risky_first[_MENTIONS_SHOWN:])) else []
        title = f"{count(len(self._mentions), 'mention')} outside the assets"
        self._part.ask(confirmation(title, lines, "Rewrite to the new name", "Leave as written"), answered)

    def _ask_commands(self) -> None:
        def answered(run: bool) -> None:
            self._answers.run_commands = run
            self._then(self._answers)

        if commands := self._part.state.rules.plans.commands:
            lines = ["The rules of this repository would run:", *(f"  {command}" for command in commands)]
            self._part.ask(
                confirmation("Run the team's quality gates?", lines, "Run them", "Skip them"), answered
            )
        else:
            answered(False)


def _mention_lines(mention: Leftover) -> list[Text]:
    warning = "  ! code, a test or configuration" if mention.risky else ""
    return [
        tones.text((mention.place, tones.MUTED), (warning, tones.WARN)),
        tones.text(f"  {one_line(mention.quote)}"),
    ]


def approval_form(walk: PlanPreview) -> Form[str]:
    def named(values: Values) -> str:
        if not values["by"]:
            raise InputError("an approval needs a name", place="by", remedy="Type yours.")
        return values["by"]

    hint = f"It takes {count(len(walk.outcome.sessions), 'session')}. Type your name to approve."
    # The name is typed, not offered, so that a held Enter cannot approve.
    field = Field("by", "Approved by", "", hint)
    return Form("Approve this plan", [field], named, intro=walk.reach)
