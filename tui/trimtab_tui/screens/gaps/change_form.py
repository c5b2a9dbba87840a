"""The form for a gap's intended change, with its gate and sessions as they are typed."""

from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING

from rich.text import Text

from trimtab.api.inputs.costs import cost_of_changes
from trimtab.api.scan import Stack, find_asset
from trimtab.app_model import gaps, intended_changes
from trimtab.app_model.gaps import board_edits
from trimtab.app_model.intended_changes import AT_ONCE_KINDS, KINDS, NONE, PACES
from trimtab.errors import InputError
from trimtab_tui import tones
from trimtab_tui.dialogs.change_fields import direction_field, magnitude_field, source_field
from trimtab_tui.dialogs.choice import Choice, Option
from trimtab_tui.dialogs.form import Field, Form, Values
from trimtab_tui.screens.gaps import detail
from trimtab_tui.screens.gaps.forms import index_of
from trimtab_tui.shell.part import Part

if TYPE_CHECKING:
    from trimtab.ranking.board import Board, Gap

_MEANINGS = {
    "change": "Edit it where it is.",
    "rename": "Give it a new name, and move its dependents.",
    "replace": "Merge it into an asset that exists.",
    "split": "Make several new assets of it.",
    "remove": "Take it out, with no successor.",
    "move": "Put it in another folder, and move its dependents.",
    NONE: "This gap changes no asset.",
}


def ask_for_change(
    part: Part, gap: "Gap", stack: Stack, then: "Callable[[Board], object]", *, new: bool
) -> None:
    """Edit the gap's one change, or ask which of several; with `new`, add one."""

    def edit(at: int) -> None:
        part.ask(_form(part, gap, at, stack), then)

    if new or len(gap.changes) < 2:
        edit(len(gap.changes) if new else 0)
    else:
        options = [Option(at, gaps.change_words(change)) for at, change in enumerate(gap.changes)]
        part.ask(Choice("Which change?", options), edit)


def _form(part: Part, gap: "Gap", at: int, stack: Stack) -> "Form[Board]":
    rules = part.state.rules
    old = gap.changes[at] if at < len(gap.changes) else None
    successors = ", ".join(old.successors) if old else ""
    replaces = old is not None and old.kind == "replace"
    names = _AssetNames(stack)

    def kind_is(*kinds: str) -> Callable[[Values], bool]:
        return lambda values: values["kind"] in kinds

    asset = names.short(old.asset if old else next(iter(gap.assets), ""))
    fields = [
        Field("kind", "Kind", old.kind if old else "", lambda v: _MEANINGS[v["kind"]], (*KINDS, NONE)),
        Field("asset", "Asset", asset, "Type a part of its name.", names.all, True, kind_is(*KINDS)),
        magnitude_field(rules, old.magnitude if old else "")._replace(when=kind_is("change")),
        Field(
            "successors",
            "New name",
            "" if replaces else successors,
            "For a split, several with commas.",
            when=kind_is("rename", "split"),
        ),
        Field(
            "existing",
            "Into",
            names.short(successors) if replaces else "",
            "The asset that stays.",
            names.all,
            True,
            kind_is("replace"),
        ),
        Field("folder", "Folder", successors, "Its new parent, from the root.", when=kind_is("move")),
        direction_field(rules, old.direction if old else "")._replace(when=kind_is(*KINDS)),
        source_field(old.source if old else "")._replace(
            when=lambda v: v["kind"] != NONE and v["direction"] != rules.plans.default_direction
        ),
        Field(
            "pace",
            "When",
            PACES[bool(old and old.at_once)],
            "At once is one session with no notice, for a team that owns every caller.",
            PACES,
            when=kind_is(*AT_ONCE_KINDS),
        ),
    ]

    def edited(of: "Gap", values: Values) -> "tuple[Gap, list[Text]]":
        changed = intended_changes.with_change(of, at, intended_changes.typed_change(values, rules))
        if not changed.changes:
            return changed, []
        cost = cost_of_changes(changed.changes, stack, rules)
        if cost.problem and values["kind"] != NONE:
            raise InputError(cost.problem)
        sums = (tones.text((f"{change.name}: {change.arithmetic}", tones.MUTED)) for change in cost.changes)
        return changed, [detail.about_cost(cost, rules), *sums]

    def submit(values: Values) -> "Board":
        board = part.state.board
        index = index_of(board, gap.id)
        return board_edits.with_gap(board, index, edited(board.gaps[index], values)[0])

    title = f"The change that closes {gap.name}"
    return Form(title, fields, submit, preview=lambda v: edited(gap, v)[1], start="" if asset else "asset")


class _AssetNames:
    """What to call each asset: its name where no other shares it, else its path."""

    def __init__(self, stack: Stack) -> None:
        self._stack = stack
        uses = Counter(name for asset in stack.assets for name in asset.names)
        self._by_id = {a.id: a.name if uses[a.name] == 1 else a.id for a in stack.assets}
        self.all = sorted(self._by_id.values(), key=str.casefold)

    def short(self, argument: str) -> str:
        try:
            return self._by_id[find_asset(self._stack, argument).id] if argument else ""
        except InputError:
            return argument
