"""List the rules, and lead a person through changing one."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container

from trimtab.app_model import rule_changes
from trimtab.app_model.rule_changes import PACKAGED, TEAM_FILE, RuleChange
from trimtab.errors import InputError
from trimtab.words import count, listing
from trimtab_tui import tones
from trimtab_tui.dialogs.choice import Choice, Option
from trimtab_tui.dialogs.filter import Filter, matches
from trimtab_tui.dialogs.form import Field, Form
from trimtab_tui.shell.view import View
from trimtab_tui.widgets.lines import Lines
from trimtab_tui.widgets.page import Page
from trimtab_tui.widgets.panel import Panel

if TYPE_CHECKING:
    from trimtab.app_model.state import State
    from trimtab.rules import Rule

_KEY_WIDTH = 42
_EFFECTS_SHOWN = 8


class RulesView(View):
    about = (
        "Every threshold, multiplier, budget and label comes from a rule. The defaults are packaged; "
        f"your team's changes are in {TEAM_FILE}, and --rules FILE lies over both. "
        "The filter /changed lists what differs from the defaults."
    )
    scopes = ("rules",)

    def __init__(self, classes: str) -> None:
        super().__init__(classes=classes)
        self._headline = Page(classes="fit")
        self._list = Lines(on_move=lambda _: self._show_detail())
        self._detail = Page()
        self._about = Panel("", self._detail, id="rule-detail")
        self._rows: list[Rule | str] = []
        self._query = ""

    def compose(self) -> ComposeResult:
        yield self._headline
        yield Container(Panel("Rules", self._list), self._about, id="rule-body")

    @property
    def subject(self) -> str:
        return f"rule {self._rule.key}" if self._rows else "the rules"

    @property
    def _rule(self) -> "Rule":
        row = self._rows[self._list.cursor] if self._rows else ""
        if isinstance(row, str):
            raise InputError("No rule matches", remedy="Escape shows them all.")
        return row

    def show(self, state: "State") -> None:
        focused = self._rule.key if self._rows else ""
        self._headline.write(self._summary(state))
        self._rows = []
        rules = [rule for rule in state.rules.listed.values() if self._is_wanted(rule)]
        for family, members in groupby(rules, lambda rule: rule.key.partition(".")[0]):
            self._rows += [family, *members]
        self._move_to(focused)

    def reveal(self, *, key: str = "") -> None:
        self._narrow("")
        self._move_to(key)

    def why_not(self, action: str) -> str:
        if action == "reset" and self._rows and self._rule.source == PACKAGED:
            return "This rule has its default."
        return ""

    def action_filter(self) -> None:
        self.ask(Filter(self._query, self._narrow))

    def action_back(self) -> None:
        self._narrow("")

    def action_change(self) -> None:
        rule, open_folder = self._rule, self.shell.open_folder
        hint = next(iter(rule_changes.comments_on(rule.key)), "")
        field = Field(
            "value", "Value", rule_changes.typed_form(rule), hint, replace=not isinstance(rule.value, list)
        )
        self.ask(
            Form(rule.key, [field], lambda v: rule_changes.propose(open_folder, rule.key, v["value"])),
            self._weigh,
        )

    def action_add(self) -> None:
        fields = [
            Field("key", "Key", hint="Such as tiers.T5.from, or directions.experimental.multiplier."),
            Field("value", "Value", hint="A new band or magnitude takes its other keys from the one below."),
        ]
        open_folder = self.shell.open_folder
        self.ask(
            Form(
                "A rule of your own",
                fields,
                lambda v: rule_changes.propose(open_folder, v["key"], v["value"]),
            ),
            self._weigh,
        )

    def action_reset(self) -> None:
        self._weigh(rule_changes.propose(self.shell.open_folder, self._rule.key, None))

    def action_editor(self) -> None:
        problem = self.state.rules_problem
        path = Path(problem.file if problem else TEAM_FILE)
        if path == Path(TEAM_FILE) and not (self.state.root / path).exists():
            self.edit("start the team's rules", rule_changes.first_file())
        self.shell.open_editor(path if path == Path(TEAM_FILE) else path.absolute())
        self.shell.open_folder.load_rules()

    def _weigh(self, proposal: RuleChange) -> None:
        work = partial(rule_changes.effects, self.state, proposal.rules)
        self.derive("effects", (object(),), work, partial(self._confirm, proposal), counting="comparing")

    def _confirm(self, proposal: RuleChange, effects: list[str]) -> None:
        old, new = (rules.listed.get(proposal.key) for rules in (self.state.rules, proposal.rules))
        values = " → ".join(f"{rule.shown:.60}" if rule else "unset" for rule in (old, new))
        lines: list[str | Text] = [tones.text((values, tones.STRONG)), ""]
        lines.append(
            "In this folder, that moves:"
            if effects
            else "That moves no verdict, tier or gate in this folder."
        )
        lines += [f"  {effect}" for effect in effects[:_EFFECTS_SHOWN]]
        lines += [f"  and {len(effects) - _EFFECTS_SHOWN} more"] if len(effects) > _EFFECTS_SHOWN else []
        options = [Option(True, f"Save it to {TEAM_FILE}", key="y"), Option(False, "Leave it", key="n")]

        def answered(yes: bool) -> None:
            if yes:
                self.edit(f"change {proposal.key}", proposal.put)
                self._move_to(proposal.key)

        self.ask(Choice(proposal.key, options, intro=lines), answered)

    def _narrow(self, query: str) -> None:
        self._query = query
        self._rows, self._list.cursor = [], 0
        self.show(self.state)

    def _is_wanted(self, rule: "Rule") -> bool:
        source = "" if rule.source == PACKAGED else f"changed {rule.source}"
        return not self._query or matches(
            self._query, rule.key, source, *rule_changes.comments_on(rule.key)[:1]
        )

    def _move_to(self, key: str) -> None:
        rows = self._rows
        at = next((at for at, row in enumerate(rows) if not isinstance(row, str) and row.key == key), None)
        self._list.show(
            len(rows),
            self._line,
            selectable=lambda at: not isinstance(rows[at], str),
            cursor=at,
            empty="No rule matches.",
        )
        self._show_detail()

    def _summary(self, state: "State") -> Iterator[Text]:
        rules = state.rules.listed.values()
        changed = [rule for rule in rules if rule.source != PACKAGED]
        if state.rules_problem:
            yield tones.text((f"✗ {state.rules_problem}", tones.BAD))
            yield tones.text(
                f"The last good rules, below, apply. {self.key_for('rules', 'editor')} opens the file."
            )
        elif changed:
            files = listing(list(dict.fromkeys(rule.source for rule in changed)))
            yield tones.text(
                (f"{count(len(changed), 'rule')} changed", tones.STRONG), f" by {files}. Enter tries a value."
            )
        else:
            yield tones.text(
                (f"All {len(rules):,} rules have their defaults.", tones.STRONG),
                " Enter tries a value, and shows what it moves.",
            )
        if self._query:
            yield tones.text((f"Showing those that match /{self._query}; esc shows all.", tones.MUTED))

    def _line(self, index: int, width: int) -> Text:
        row = self._rows[index]
        if isinstance(row, str):
            return tones.text((f"[{row}]", tones.HEADING))
        name = tones.cell(f"  {row.key.partition('.')[2]}", min(_KEY_WIDTH, width // 2))
        if row.source == PACKAGED:
            return tones.text(name, " ", row.shown)
        source = tones.text(
            (f" ● {Path(row.source).name if row.source != TEAM_FILE else 'team'}", tones.WARN)
        )
        value = tones.cell(row.shown, width - name.cell_len - source.cell_len - 1, tones.STRONG)
        return tones.text(name, " ", value, source)

    def _show_detail(self) -> None:
        self._about.display = bool(self._rows)
        if not self._rows:
            return
        rule = self._rule
        default = rule_changes.default_of(rule.key)
        source = f"from {rule.source}" + (
            f"; the default is {default.shown}" if default and default != rule else ""
        )
        self._about.entitle(rule.key)
        value = tones.text(("= ", tones.MUTED), (rule.shown, tones.STRONG))
        self._detail.write([*rule_changes.comments_on(rule.key), value, tones.text((source, tones.MUTED))])
