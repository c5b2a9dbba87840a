"""The app as its parts see it. They depend on these protocols, so that none imports the app."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from trimtab.app_model.explanation import Explanation
from trimtab.app_model.open_folder import OpenFolder
from trimtab.app_model.review_steps import Meeting, ReviewedChange
from trimtab_tui.shell.jobs import Jobs
from trimtab_tui.shell.keys import AvailableAction, KeyBindings
from trimtab_tui.shell.shared_scan import SharedScan

if TYPE_CHECKING:
    from trimtab.api.inputs.costs import GapCost
    from trimtab.app_model.health import Finding

T = TypeVar("T")


class DialogLike(Protocol[T]):
    """A `Dialog` whose answer is a `T`."""

    then: Callable[[T], object] | None


class ViewLike(Protocol):
    """What has focus in the `View` that is shown."""

    @property
    def subject(self) -> str: ...
    @property
    def gap_id(self) -> str: ...
    @property
    def plan_name(self) -> str: ...
    @property
    def finding(self) -> "Finding | None": ...


class ReviewGuideLike(Protocol):
    active: bool
    review_name: str
    reviewed: Callable[[], ReviewedChange | None]

    @property
    def meeting(self) -> Meeting: ...


class GapSyncLike(Protocol):
    costs: "Mapping[str, GapCost]"


class Shell(Protocol):
    """`TrimtabApp` and its base `Dispatcher` implement this, and describe each member."""

    open_folder: OpenFolder
    keys: KeyBindings
    jobs: Jobs
    shared_scan: SharedScan
    current: str

    @property
    def view(self) -> ViewLike: ...
    @property
    def review_guide(self) -> ReviewGuideLike: ...
    @property
    def gap_sync(self) -> GapSyncLike: ...

    def post(self, callback: Callable[[], object]) -> None: ...
    def then(self, step: Callable[[], object]) -> None: ...
    def shrink(self) -> bool: ...
    def publish(self) -> None: ...
    def go(self, screen: str, **subject: Any) -> None: ...
    def open_editor(self, path: Path, line: int = 0) -> None: ...

    def say(self, message: str, tone: str = ...) -> None: ...
    def ask(self, dialog: Any, then: Callable[[Any], object] | None = None) -> None: ...
    def dismiss_dialog(self, dialog: Any) -> None: ...
    def explain(self, explanation: Explanation) -> None: ...
    def fail(self, error: Exception, title: str = ...) -> None: ...
    def worded(self, error: Exception) -> str: ...

    def available_actions(self) -> list[AvailableAction]: ...
    def run_available(self, available: AvailableAction, key: str = "") -> object: ...
    def action_undo(self) -> None: ...
    def action_redo(self) -> None: ...
