"""One of the app's screens. It is a widget, so that one screen can be shown inside another."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from textual import events

from trimtab_tui.shell.part import Part

if TYPE_CHECKING:
    from trimtab.app_model.health import Finding
    from trimtab.app_model.state import State

_WIDE_FROM = 120


class View(Part):
    """Shows the state, sends named edits, and keeps only its cursor and filter.

    It has the class `wide` when there is room to put panels side by side, and else `narrow`.
    """

    about = ""
    """A few plain sentences that open the help."""
    main_actions: tuple[str, ...] = ()
    """The actions that lead the footer, and for which all but the help make room."""
    needs_stack = False
    """Whether showing it starts a scan, which arrives as `state.stack` or `state.stack_problem`."""

    def show(self, state: "State") -> None:
        """Draw the state. Called when the screen comes into view, and on each revision while it is."""

    def reveal(self, *args: Any, **subject: Any) -> None:
        """Go to what another screen has named in `go`. Called after `show`."""

    @property
    def subject(self) -> str:
        """What has focus, in words, for a note or a decision: `gap Split the review skill`."""
        return ""

    @property
    def gap_id(self) -> str:
        """The gap that has focus, if any, so that a note stays with it under a new title."""
        return ""

    @property
    def plan_name(self) -> str:
        """The stored plan that an approval made here would be for."""
        return ""

    @property
    def finding(self) -> "Finding | None":
        """The finding that has focus, which one key makes a gap."""
        return None

    def on_mount(self) -> None:
        # Before the first layout, which would else be done and drawn twice.
        self._fit(self.app.size.width)

    def on_resize(self, event: events.Resize) -> None:
        self._fit(event.size.width)

    def _fit(self, width: int) -> None:
        self.set_class(width >= _WIDE_FROM, "wide")
        self.set_class(width < _WIDE_FROM, "narrow")


def make_view(name: str) -> View:
    """A new screen by its name: the `VIEW` of `trimtab_tui.screens.<name>`."""
    view: View = import_module(f"trimtab_tui.screens.{name}").VIEW(classes=f"view {name}")
    return view
