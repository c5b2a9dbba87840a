"""Steps through a review. The step is stored, and the screen follows it, for driver and follower alike."""

from collections.abc import Callable
from shutil import get_terminal_size
from typing import TYPE_CHECKING

from trimtab.app_model import review_steps
from trimtab.app_model.review_steps import STEPS, Meeting, ReviewedChange, opinions
from trimtab.errors import TrimtabError
from trimtab.words import count
from trimtab_tui import tones
from trimtab_tui.overlays.banner import Banner
from trimtab_tui.overlays.overlay import Overlay
from trimtab_tui.shell.protocols import Shell

if TYPE_CHECKING:
    from trimtab.api.plan import Plan
    from trimtab.app_model.state import State

_OWN = "review"
_SCREENS = {"score": "gaps", "shortlist": "stability", "plans": "gaps", "changes": "changes"}


class ReviewGuide(Overlay):
    scopes = ("meeting",)

    def __init__(self, shell: Shell) -> None:
        super().__init__(shell)
        self.banner = Banner()
        self.active = False
        self.review_name = ""
        """The review in view, once it is stored."""
        self.reviewed: Callable[[], ReviewedChange | None] = lambda: None
        """The summary of what the Changes screen shows."""
        self._attended = ""
        self._place: object = None
        self._moving = self._begun = False
        self._plans: dict[str, Plan] | None = None

    @property
    def meeting(self) -> Meeting:
        return Meeting(self.state, self.review_name)

    def follow(self, state: "State") -> None:
        """Keep the banner and the screen at the stored step."""
        current, first, self._begun = self.shell.current, not self._begun, True
        under_way = review_steps.under_way(state) if self.active or state.read_only or current == _OWN else ""
        self.active = self.active or current == _OWN or (state.read_only and bool(under_way))
        if self.active:
            known = state.get(review_steps.REVIEWS, self.review_name) if self.review_name else None
            is_in_view = known is not None and known.board == state.board_name
            self.review_name = under_way or (self.review_name if is_in_view else "")
            if state.table is None:
                self.shell.shared_scan.need()
            self._attended = self.review_name or self._attended
            # Someone who opened another screen to watch stays there until the step changes.
            self._keep_up(self.meeting, stay=first and current not in ("gaps", _OWN))
        if self.banner.display != self.active:
            self.banner.display = self.active

    def why_not(self, action: str) -> str:
        if action in ("go_on", "go_back") and not self.active:
            verb = "resumes the one under way" if review_steps.under_way(self.state) else "starts one"
            return f"This steps through a review; {self.key_for('meeting', 'meet')} {verb}."
        if action == "go_on" and self.meeting.review.end:
            return f"This review is finished; {self.key_for('meeting', 'meet')} starts another."
        if action == "go_back" and self.meeting.review.step == STEPS[0] and not self._reopens:
            return "This is the first step."
        return ""

    def action_meet(self) -> None:
        if self.meeting.review.end:
            self.review_name = ""
        self.active, self._place = True, None
        self.shell.open_folder.set()

    def action_go_on(self) -> None:
        meeting = self.meeting
        if (step := meeting.review.step) == STEPS[-1]:
            self._finish()
            return
        self.edit(f"go on from {step}", *meeting.go_on(self.reviewed() if step == "changes" else None))
        if step == "weights" and meeting.pending_mean:
            self.say("The board now has the mean of everyone's weights.", tones.GOOD)

    def action_go_back(self) -> None:
        meeting = Meeting(self.state, self._reopens or self.review_name)
        self.edit(f"go back from {meeting.review.step}", *meeting.go_back())

    def before_quitting(self) -> None:
        """Whoever quits from the minutes is done. Any earlier step is resumed next time."""
        review = self.meeting.review
        if self.active and review.step == STEPS[-1] and not (review.end or self.state.read_only):
            try:
                self._finish()
            except TrimtabError as error:
                self.say(str(error), tones.WARN)

    def parting_words(self) -> str:
        """The minutes of the review that this window took part in, which are saved too. Only once."""
        name, self._attended, state = self._attended, "", self.state
        if not name or name not in state.names(review_steps.REVIEWS):
            return ""
        from trimtab.app_model.minutes import minutes_of, printed_minutes, save_minutes  # loads numpy
        from trimtab_tui.screens import lead_warnings

        words = ""
        try:
            taken = minutes_of(state, name, lambda warnings: lead_warnings.worded(self, warnings))
            words = printed_minutes(taken, get_terminal_size().columns) + "".join(
                f"\nNote: {note}" for note in taken.notes
            )
            if not state.read_only:
                words += f"\nSaved as {save_minutes(state.root, taken)}"
                words += "" if taken.finished else "\nTo go on: trimtab --screen review"
        except TrimtabError as error:
            words += f"\nThe minutes are not saved. {error}"
        return words.rstrip()

    @property
    def _reopens(self) -> str:
        """Going back from a review that has not begun leads into the last one."""
        last = None if self.review_name else review_steps.latest(self.state)
        return last[0] if last else ""

    def _finish(self) -> None:
        from trimtab.app_model.minutes import finish_review  # loads numpy

        self.edit("finish the review", *finish_review(self.state, self.review_name))

    def _screen_of(self, meeting: Meeting) -> str:
        review = meeting.review
        if review.step == "score" and opinions.live_disputes(review, self.state.board):
            return _OWN
        return _SCREENS.get(review.step, _OWN)

    def _keep_up(self, meeting: Meeting, *, stay: bool) -> None:
        current, screen = self.shell.current, self._screen_of(meeting)
        place = meeting.name, meeting.review.step, screen
        if (place != self._place and not stay) or current == _OWN != screen:
            self._go(screen)
        self._place = place
        if self.state.read_only:
            self._watch_plans(meeting)
        self._show_banner(meeting)
        if meeting.review.end and current != _OWN and not self._moving:
            self.active, self.review_name, self._place = False, "", None

    def _watch_plans(self, meeting: Meeting) -> None:
        """A follower is taken to the plan that the driver has just made, approved or applied."""
        before, self._plans = self._plans, review_steps.board_plans(self.state, meeting.review.board)
        touched = [
            name for name, plan in self._plans.items() if before is not None and plan != before.get(name)
        ]
        if touched and meeting.review.step == "plans":
            self.go("plan", plan=touched[-1])

    def _go(self, screen: str) -> None:
        def arrived() -> None:
            self._moving = False

        if not self._moving:
            self._moving = True
            self.go(screen, **({"afresh": True} if screen in ("gaps", "changes") else {}))
            self.shell.then(arrived)

    def _show_banner(self, meeting: Meeting) -> None:
        review, follows = meeting.review, self.state.read_only
        back, on = (self.shell.keys.action("meeting", name) for name in ("go_back", "go_on"))
        on = on._replace(label="end") if review.step == STEPS[-1] else on
        # The Changes screen has its own use for the first key.
        on = on._replace(keys=on.keys[-1:]) if review.step == "changes" else on
        actions = [
            action for action in (back, on) if action.keys and not (follows or self.why_not(action.name))
        ]
        self.banner.update(review.step, self._question(meeting), actions, "following" if follows else "")

    def _question(self, meeting: Meeting) -> str:
        review, state = meeting.review, self.state
        if review.end:
            return f"The review is finished. {self.key_for('shell', 'quit')} quits, and prints these minutes."
        if review.step == "score" and self._screen_of(meeting) == _OWN:
            return "Where your tables differ, which score is right?"
        if review.step == "weights" and meeting.pending_mean:
            return "How much does each criterion count? Going on takes the mean."
        top = count(state.board.top or state.rules.perturbation.top, "gap")
        return {
            "people": "Who is here?",
            "score": "Is every gap listed, and is its score right?",
            "weights": "How much does each criterion count?",
            "shortlist": f"Which {top} do we pick? {self.key_for('noting', 'decide')} records a decision.",
            "plans": "What do we start on, and who approves it?",
            "changes": "Is this change ready to merge?",
            "minutes": "Is this what we agreed?",
        }[review.step]
