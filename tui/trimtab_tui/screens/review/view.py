"""Shows the page of the review's step."""

from typing import TYPE_CHECKING

from textual.app import ComposeResult

from trimtab_tui.screens.review.disputes import DisputesPage
from trimtab_tui.screens.review.minutes import MinutesPage
from trimtab_tui.screens.review.people import PeoplePage
from trimtab_tui.screens.review.weights import WeightsPage
from trimtab_tui.shell.view import View
from trimtab_tui.widgets.lines import Lines

if TYPE_CHECKING:
    from trimtab.app_model.state import State


class ReviewView(View):
    def __init__(self, classes: str) -> None:
        super().__init__(classes=classes)
        self._pages: dict[str, View] = {
            "people": PeoplePage(),
            "score": DisputesPage(),
            "weights": WeightsPage(),
            "minutes": MinutesPage(),
        }
        self._page = self._pages["people"]
        for page in self._pages.values():
            page.display = False

    def compose(self) -> ComposeResult:
        yield from self._pages.values()

    @property
    def subject(self) -> str:
        return self._page.subject

    @property
    def gap_id(self) -> str:
        return self._page.gap_id

    def show(self, state: "State") -> None:
        self._page = self._pages.get(self.shell.review_guide.meeting.review.step, self._page)
        for page in self._pages.values():
            page.display = page is self._page
        if not self._page.has_focus_within:
            self.focus_on(next(lines for lines in self._page.query(Lines) if lines.can_focus))
