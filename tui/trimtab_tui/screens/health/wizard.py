"""The five steps of an alignment. Escape goes back one, and nothing typed is lost on the way."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from msgspec.structs import replace
from rich.text import Text

from trimtab.api import align
from trimtab.api.align import ALIGNMENTS, PLANS, Alignment
from trimtab.api.inputs.person import usual_person
from trimtab.app_model.stack import Stack
from trimtab.app_model.state import DocumentEdit, slug
from trimtab.errors import InputError
from trimtab.words import count, listing
from trimtab_tui import tones
from trimtab_tui.dialogs.change_fields import direction_field, magnitude_field
from trimtab_tui.dialogs.choice import Choice, Option
from trimtab_tui.dialogs.form import Field, Values
from trimtab_tui.screens.health.checklist import Checklist
from trimtab_tui.screens.health.steps import StepChoice, StepForm
from trimtab_tui.shell.part import Part

if TYPE_CHECKING:
    from trimtab.change.plan.model import Plan

T = TypeVar("T")

_STEPS = ("the signal", "does it concern us?", "the assets", "the plan", "the record")
_NAMED = 4


class AlignmentWizard:
    """Holds the draft between the steps, and after the person has left it."""

    def __init__(self, part: Part, stack: Stack, draft: Alignment, name: str = "") -> None:
        self._part, self._stack, self._draft, self._name = part, stack, draft, name
        self._rules = part.state.rules
        self._reasons: dict[str, str] = {}
        self._mapped_for = draft.trigger if draft.assets else ""
        self._planned = {"magnitude": "", "direction": "", "name": ""}
        self._reason = ""
        self._is_saved = False

    @property
    def has_draft(self) -> bool:
        """Whether it holds something that is not recorded yet."""
        return bool(self._draft.source or self._draft.signal) and not self._is_saved

    def start_on(self, stack: Stack) -> None:
        """Begin, or go on, with today's scan. Assets that have gone meanwhile leave the draft."""
        assets = tuple(asset for asset in self._draft.assets if asset in stack.by_id)
        self._stack, self._draft = stack, replace(self._draft, assets=assets)
        self._trigger()

    def _trigger(self) -> None:
        triggers = self._rules.alignment.triggers
        options = [Option(name, trigger.label, trigger.priority) for name, trigger in triggers.items()]
        cursor = next((at for at, name in enumerate(triggers) if name == self._draft.trigger), 0)
        self._part.ask(Choice(_title(1), options, intro=["What has happened?"], cursor=cursor), self._source)

    def _source(self, name: str) -> None:
        alignment = self._rules.alignment
        trigger = alignment.triggers[name]

        def keep(values: Values) -> None:
            self._draft = replace(self._draft, trigger=name, source=values["source"], signal=values["signal"])

        def submit(values: Values) -> None:
            keep(values)
            self._draft = align.checked(self._draft, self._rules)

        def back(values: Values) -> None:
            keep(values)
            self._trigger()

        sources = [source for pillar in trigger.pillars for source in alignment.pillars[pillar].sources]
        intro = [tones.text((trigger.label, tones.STRONG), f" ({trigger.priority})")]
        intro += [tones.text(("You watch ", tones.MUTED), listing(sources, most=_NAMED))] if sources else []
        fields = [
            Field(
                "source", "Source", self._draft.source, "an address, a release or a talk; the plan cites it"
            ),
            Field("signal", "Signal", self._draft.signal, "in a few words, for the log; it may stay empty"),
        ]
        self._ask(StepForm(_title(1), fields, submit, intro=intro), lambda _: self._concern(), back)

    def _concern(self) -> None:
        trigger = self._draft.trigger
        touched = align.proposed(self._part.state.root, self._stack, trigger, self._rules)
        self._reasons = {other.asset: other.reason for other in touched}
        if self._mapped_for != trigger:
            self._mapped_for, self._draft = trigger, replace(self._draft, assets=tuple(self._reasons))
            self._planned["direction"] = ""
        names = listing([self._stack.by_id[asset].name for asset in self._reasons], most=_NAMED)
        found = (
            f"It may touch {count(len(touched), 'asset')}: {names}."
            if touched
            else "It points at no asset by itself."
        )
        intro = [f"Review {self._rules.alignment.triggers[trigger].review}.", found]
        options: list[Option[bool | str]] = [
            Option(True, "Yes: map the assets that it touches", key="y"),
            Option(False, "No: record that, and why", key="n"),
            Option("text", "Yes: replace a model's or a tool's name throughout", key="r"),
        ]
        choice = StepChoice(_title(2), options, intro=intro)
        choice.back = partial(self._source, trigger)
        steps = {True: self._assets, False: self._no_action, "text": self._text}
        self._part.ask(choice, lambda answer: steps[answer]())

    def _text(self) -> None:
        state, rules = self._part.state, self._rules

        def submit(values: Values) -> "Plan":
            align.check_plan_name(values["name"], state.names(PLANS))
            direction = align.starting_change(self._draft.trigger, rules)[1]
            texts = [(values["old"], values["new"])]
            plan = align.text_plan_for(state.root, self._stack, self._draft, texts, direction, rules)
            self._planned["name"] = values["name"]
            self._draft = replace(self._draft, assets=tuple(sorted(change.asset for change in plan.changes)))
            return plan

        fields = [
            Field("old", "Old name", "", "as the assets spell it; only whole words are replaced"),
            Field("new", "New name", "", "what takes its place"),
            Field("name", "Plan name", slug(self._draft.signal or self._draft.trigger, state.names(PLANS))),
        ]
        form = StepForm(_title(4), fields, submit)
        self._ask(form, lambda plan: self._record(plan, self._text), lambda _: self._concern())

    def _assets(self) -> None:
        def keep(then: Callable[[], object], assets: tuple[str, ...]) -> None:
            self._draft = replace(self._draft, assets=assets)
            then()

        dialog = Checklist(
            _title(3), self._stack, self._reasons, self._draft.assets, partial(keep, self._concern)
        )
        self._part.ask(dialog, partial(keep, self._planning))

    def _planning(self) -> None:
        rules, taken = self._rules, self._part.state.names(PLANS)

        def submit(values: Values) -> None:
            self._planned = values
            try:
                align.check_plan_name(values["name"], taken)
            except InputError as error:
                raise InputError(error.cause, place="name", remedy=error.remedy) from None

        def preview(values: Values) -> list[str | Text]:
            asset, scored = align.heaviest(
                self._stack, self._draft, values["magnitude"], values["direction"], rules
            )
            gate = rules.gates[scored.gate]
            return [
                "",
                f"The heaviest change is to {asset.name}:",
                tones.text(f"  {scored.arithmetic} → ", (gate.label.upper(), tones.STRONG)),
            ]

        magnitude, direction = align.starting_change(self._draft.trigger, rules)
        fields = [
            magnitude_field(rules, self._planned["magnitude"] or magnitude),
            direction_field(rules, self._planned["direction"] or direction),
            Field(
                "name",
                "Plan name",
                self._planned["name"] or slug(self._draft.signal or self._draft.trigger, taken),
            ),
        ]
        intro = [f"Change {count(len(self._draft.assets), 'asset')}, citing {self._draft.source}"]

        def back(values: Values) -> None:
            self._planned = values
            self._assets()

        self._ask(
            StepForm(_title(4), fields, submit, intro=intro, preview=preview),
            lambda _: self._lay_out(),
            back,
        )

    def _lay_out(self) -> None:
        root, draft, planned = self._part.state.root, self._draft, self._planned

        def work(_: object) -> "Plan":
            return align.plan_for(
                root, self._stack, draft, planned["magnitude"], planned["direction"], self._rules
            )

        def failed(error: Exception) -> None:
            self._planning()
            self._part.shell.fail(error)

        self._part.derive("alignment plan", (object(),), work, self._record, failed=failed)

    def _record(self, plan: "Plan", back: Callable[[], None] | None = None) -> None:
        name, gate = self._planned["name"], self._rules.gates[align.gate_of(plan, self._rules)]
        response = (
            f"plan {name}: {count(len(plan.changes), 'change')} in {count(len(plan.sessions), 'session')}"
        )
        intro = [*self._summary(), f"Response  {response}", f"Gate      {gate.label}: {gate.meaning}"]

        def save(values: Values) -> None:
            self._save(replace(self._draft, plan=name, by=values["by"]), PLANS.put(name, plan))
            self._part.go("plan", plan=name)

        self._ask(
            StepForm(_title(5), [self._by()], dict, intro=intro), save, lambda _: (back or self._planning)()
        )

    def _no_action(self) -> None:
        def submit(values: Values) -> Alignment:
            reason = align.reason_for_no_action(values["reason"])
            return replace(self._draft, assets=(), no_action=reason, by=values["by"])

        def back(values: Values) -> None:
            self._reason = values["reason"]
            self._concern()

        fields = [
            Field("reason", "No action, because", self._reason, "why the stack can stay as it is"),
            self._by(),
        ]
        self._ask(StepForm(_title(5), fields, submit, intro=self._summary()), self._save, back)

    def _save(self, alignment: Alignment, *others: DocumentEdit) -> None:
        state = self._part.state
        alignment = replace(alignment, date=state.today)
        name = self._name or align.name_for(alignment, state.all(ALIGNMENTS), state.names(ALIGNMENTS))
        self._is_saved = True
        self._part.edit("record the alignment", ALIGNMENTS.put(name, alignment), *others)
        self._part.say(f"Recorded. The next alignment is due on {align.due_on(state.today, self._rules)}.")

    def _summary(self) -> Sequence[str]:
        return [f"Signal    {self._draft.title(self._rules)}", f"Source    {self._draft.source}"]

    def _by(self) -> Field:
        return Field(
            "by",
            "Recorded by",
            self._draft.by or usual_person(self._part.state.root),
            "a name for the log; it may stay empty",
        )

    def _ask(self, form: StepForm[T], then: Callable[[T], object], back: Callable[[Values], object]) -> None:
        form.back = back
        self._part.ask(form, then)


def _title(step: int) -> str:
    return f"Alignment, step {step} of {len(_STEPS)}: {_STEPS[step - 1]}"
