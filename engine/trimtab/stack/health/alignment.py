"""Follow the ecosystem: what a trigger touches, the record of a response, and when the next is due."""

import datetime
import re
from collections.abc import Iterable, Iterator

import msgspec

from trimtab.errors import InputError
from trimtab.rules import Rules
from trimtab.stack.health.phrases import find
from trimtab.stack.health.places import key_line, line_at, main_text
from trimtab.stack.model import Asset, Stack
from trimtab.stack.text import valid
from trimtab.stack.trees import Tree
from trimtab.words import count, listing, one_line


class Alignment(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """A signal from the ecosystem, and the team's response."""

    date: datetime.date
    trigger: str
    source: str
    signal: str = ""
    assets: tuple[str, ...] = ()
    no_action: str = ""
    """Why nothing needs to change."""
    plan: str = ""
    by: str = ""

    @property
    def is_open(self) -> bool:
        """Whether it still waits for a plan, or for a reason to do nothing."""
        return not (self.no_action or self.plan)

    def title(self, rules: Rules) -> str:
        trigger = rules.alignment.triggers.get(self.trigger)
        return self.signal or (trigger.label if trigger else self.trigger)

    @property
    def response(self) -> str:
        if self.no_action:
            return f"no action: {self.no_action}"
        if self.plan:
            return f"plan {self.plan}, for {count(len(self.assets), 'asset')}"
        return f"{count(len(self.assets), 'asset')} to review" if self.assets else "no assets mapped yet"


class Touched(msgspec.Struct, frozen=True):
    """An asset that a trigger proposes, with the line of its main file that gives the reason."""

    asset: str
    line: int
    reason: str


def trigger_named(name: str, rules: Rules) -> str:
    """A trigger by its name, or by words that only its name and label have; else the choices."""
    triggers, wanted = rules.alignment.triggers, _words(name)
    fitting = [key for key in triggers if key == name] or [
        key for key, trigger in triggers.items() if wanted and wanted <= _words(f"{key} {trigger.label}")
    ]
    if len(fitting) == 1:
        return fitting[0]
    remedy = f"Use {listing(list(triggers), last='or')}."
    raise InputError(f"{name or 'an empty name'} is not a trigger", remedy=remedy)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.casefold()))


def touched(stack: Stack, tree: Tree, trigger: str, rules: Rules) -> tuple[Touched, ...]:
    """The assets that a trigger is likely to concern."""
    found = (next(_reasons(asset, tree, trigger, rules), None) for asset in stack.assets)
    return tuple(touched for touched in found if touched)


def _reasons(asset: Asset, tree: Tree, name: str, rules: Rules) -> Iterator[Touched]:
    trigger = rules.alignment.triggers[name]
    if asset.kind in trigger.kinds:
        yield Touched(asset.id, 1, f"it is {'an' if asset.kind[0] in 'aeiou' else 'a'} {asset.kind}")
    keys = [key for key in trigger.keys if _is_set(asset, key, trigger.unset)]
    text = main_text(asset, tree) if keys or trigger.words else ""
    for key in keys:
        value = valid(asset.front_matter.text(key))
        yield Touched(asset.id, key_line(text, asset, key), f"{key}: {value}" if value else f"it sets {key}")
    if found := find(trigger.words, text):
        yield Touched(asset.id, line_at(text, found.start()), f"it names {found[0].rstrip('.')}")


def _is_set(asset: Asset, key: str, unset: tuple[str, ...]) -> bool:
    return bool(asset.front_matter.data.get(key)) and asset.front_matter.text(key) not in unset


def last_aligned(alignments: Iterable[Alignment]) -> datetime.date | None:
    return max((alignment.date for alignment in alignments), default=None)


def due_on(last: datetime.date | None, rules: Rules) -> datetime.date | None:
    """The day from which the next alignment is due; without an earlier one, it is due at once."""
    wait = datetime.timedelta(days=rules.alignment.due_after_days)
    return None if last is None else min(last, datetime.date.max - wait) + wait


def checked(alignment: Alignment, rules: Rules) -> Alignment:
    """The alignment as it is stored. One without a source could not be followed up, and is refused."""
    if not alignment.source.strip():
        remedy = "Say where it comes from: an address, a release or a talk."
        raise InputError("a signal needs a source", remedy=remedy)
    return msgspec.structs.replace(
        alignment,
        trigger=trigger_named(alignment.trigger, rules),
        source=one_line(alignment.source).strip(),
        signal=one_line(alignment.signal).strip(),
        assets=tuple(dict.fromkeys(alignment.assets)),
    )


def reason_for_no_action(reason: str) -> str:
    if not reason.strip():
        raise InputError("doing nothing needs a reason", remedy="Say why the stack can stay as it is.")
    return one_line(reason).strip()
