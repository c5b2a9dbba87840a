"""What the screens that show a verdict share: the warnings before it, and the key that mends the scales."""

from collections.abc import Iterable

from trimtab.app_model import gaps
from trimtab.app_model.lead_warnings import with_keys
from trimtab_tui.shell.part import Part
from trimtab_tui.shell.view import View

_ELSEWHERE = "{} on the Gaps screen"


def worded(view: Part, warnings: Iterable[str], scope: str = "") -> list[str]:
    """With the key of this scope, or without one the Gaps screen's, in place of each flag."""
    scale = (
        view.key_for(scope, "one_scale")
        if scope
        else _ELSEWHERE.format(view.key_for("gaps.board", "one_scale"))
    )
    weights, edit = (view.key_for("gaps.board", action) for action in ("weights", "edit"))
    form = f"{weights}, then {edit} in that column"
    form = form if scope == "gaps.board" else _ELSEWHERE.format(form)
    return [with_keys(text, scale, form) for text in warnings]


def put_on_one_scale(view: View) -> None:
    state = view.state
    view.edit("put the columns on one scale", *state.put_board(gaps.on_one_scale(state.board, state.rules)))
    view.say(f"Each column now counts from 0 to 1; {view.key_for('shell', 'undo')} takes that back.")
