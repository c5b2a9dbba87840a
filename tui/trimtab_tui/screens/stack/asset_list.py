"""The list of assets: its orders, its filter and its rows."""

from collections.abc import Callable, Mapping, Sequence
from itertools import groupby

from rich.cells import cell_len
from rich.text import Text

from trimtab.api.inputs.rules import Rules
from trimtab.app_model.stack import Asset, StackIndex
from trimtab.words import count, one_line
from trimtab_tui import tones
from trimtab_tui.screens.asset_names import without_ending

ORDERS = ("tier", "name", "kind", "folder")

_KIND_WIDTH = len("instructions") + 1
_NUMBER_WIDTH = 8
_NAME_WIDTH = 48
_LEAST_BAR = 6


def tier_tones(rules: Rules) -> dict[str, str]:
    """The lowest tier is quiet, and the highest loud."""
    quiet, *rest = rules.tiers
    loudest_first = (tones.OTHER, tones.WARN, *[tones.ACCENT] * len(rest))
    return {quiet: tones.MUTED} | dict(zip(reversed(rest), loudest_first, strict=False))


class AssetList:
    """The assets that pass a filter, in an order. A row is an asset or the heading of a group."""

    def __init__(self, stack_index: StackIndex, rules: Rules, order: str, query: str) -> None:
        self._stack_index, self._rules, self._order = stack_index, rules, order
        self._tones = tier_tones(rules)
        words = query.casefold().split()
        self.assets = [asset for asset in stack_index.stack.assets if self._matches(asset, words)]
        if order != "folder":
            passed = {asset.id for asset in self.assets}
            self.assets = [asset for asset in self.assets if stack_index.folded.get(asset.id) not in passed]
        self.assets.sort(key=self._place())
        self._most = max((len(asset.dependents) for asset in stack_index.stack.assets), default=0)
        self._longest = max((cell_len(self._label(asset)) for asset in self.assets), default=0)
        self._marks_width = max((len(self._marks(asset)) for asset in self.assets), default=0)
        self._tier_width = max(cell_len(tier.label) for tier in rules.tiers.values()) + 2
        self.rows: list[Asset | Text] = []
        for heading, group in groupby(self.assets, self._group):
            members = list(group)
            self.rows += [self._heading(heading, members), *members] if heading else members

    def index_of(self, asset_id: str) -> int | None:
        found = (at for at, row in enumerate(self.rows) if isinstance(row, Asset) and row.id == asset_id)
        return next(found, None)

    def asset_at(self, index: int) -> Asset | None:
        row = self.rows[index] if 0 <= index < len(self.rows) else None
        return row if isinstance(row, Asset) else None

    def header(self, width: int) -> list[Text]:
        titles = self._columns(width, "name", "used by", Text(), "tier", "kind", "")
        return [tones.cell(titles, width, tones.MUTED)]

    def row(self, index: int, width: int) -> Text:
        asset = self.rows[index]
        if isinstance(asset, Text):
            return asset
        tone, used = self._tones.get(asset.tier, ""), len(asset.dependents)
        tier = self._rules.tiers[asset.tier].label
        line = self._columns(
            width, self._label(asset), f"{used:,}", self._marks(asset), tier, asset.kind, tone
        )
        room = width - line.cell_len
        return tones.text(
            line, (tones.bar(used / max(self._most, 1), room) if room >= _LEAST_BAR else "", tone)
        )

    def _columns(
        self, width: int, name: str, used: str, marks: Text, tier: str, kind: str, tone: str
    ) -> Text:
        """The name has its room first. The tier and the kind stand beside it as far as they fit."""
        room = min(max(self._longest, len("name")), _NAME_WIDTH, width - _NUMBER_WIDTH - self._marks_width)
        line = tones.text(
            tones.cell(name if cell_len(name) <= room else without_ending(name), max(_LEAST_BAR, room)),
            tones.cell(used, _NUMBER_WIDTH, right=True),
            tones.cell(marks, self._marks_width),
        )
        extras = (
            tones.cell(f"  {tier}", self._tier_width, tone),
            tones.cell(f" {kind}", _KIND_WIDTH + 1, tones.MUTED),
        )
        for extra in extras:
            if line.cell_len + extra.cell_len <= width:
                line += extra
        return line

    def _label(self, asset: Asset) -> str:
        name = self._stack_index.names[asset.id]
        return f"{name} ×{len(asset.copies) + 1}" if asset.copies else name

    def _marks(self, asset: Asset) -> Text:
        possible = len(asset.possible_dependents)
        return tones.text(
            (f" +{possible}?" if possible else "", tones.WARN),
            (" ✗" if asset.id in self._stack_index.dangling else "", tones.BAD),
        )

    def key_to_marks(self, asset: Asset | None) -> str:
        """A row's marks in words."""
        if asset is None:
            return ""
        possible = len(asset.possible_dependents)
        words = (
            f"+{possible}? possible" if possible else "",
            "✗ dangling" if asset.id in self._stack_index.dangling else "",
        )
        return "  ".join(filter(None, words))

    def _matches(self, asset: Asset, words: Sequence[str]) -> bool:
        """A word may be part of a name or path, or the whole of a kind, a tier or a mark."""
        if not words:
            return True
        marks = {
            asset.kind: True,
            asset.tier.casefold(): True,
            self._rules.tiers[asset.tier].label.casefold(): True,
            "possible": bool(asset.possible_dependents),
            "copies": bool(asset.copies),
            "cycle": asset.id in self._stack_index.in_cycles,
            "dangling": asset.id in self._stack_index.dangling,
        }
        text = f"{self._stack_index.names[asset.id]} {asset.id}".casefold()
        return all(marks.get(word) or word in text for word in words)

    def _place(self) -> Callable[[Asset], tuple[object, ...]]:
        height = {tier: index for index, tier in enumerate(self._rules.tiers)}
        names = self._stack_index.names
        places: Mapping[str, Callable[[Asset], tuple[object, ...]]] = {
            "tier": lambda a: (-height.get(a.tier, 0), -len(a.dependents), names[a.id].casefold()),
            "name": lambda a: (names[a.id].casefold(),),
            "kind": lambda a: (a.kind, -len(a.dependents), names[a.id].casefold()),
            "folder": lambda a: (a.tree, a.id),
        }
        return places[self._order]

    def _group(self, asset: Asset) -> str:
        """A row shows its tier and its kind, so only folders need a heading."""
        return f"{asset.tree or '.'}/" if self._order == "folder" else ""

    def _heading(self, folder: str, members: Sequence[Asset]) -> Text:
        return tones.text(
            (one_line(folder), tones.HEADING), (f" · {count(len(members), 'asset')}", tones.MUTED)
        )


def headline(stack_index: StackIndex, settle_key: str, unsettled: Mapping[str, int]) -> list[Text]:
    """What the stack leans on most, and what waits for a person."""
    assets = stack_index.stack.assets
    most = min(assets, key=lambda asset: -len(asset.dependents))
    first = tones.text((count(len(assets), "asset"), tones.STRONG), ". ")
    if most.dependents:
        first += tones.text("The most used is ", (one_line(stack_index.names[most.id]), tones.STRONG))
        first += tones.text(f", with {count(len(most.dependents), 'dependent')}.")
    else:
        first += tones.text("None refers to another.")
    dangling, possible = unsettled.get("dangling", 0), unsettled.get("possible", 0)
    if not dangling and not possible:
        return [first, tones.text(("✓ No reference dangles, and none is in doubt.", tones.GOOD))]
    waiting = [tones.text((f"✗ {count(dangling, 'dangling reference')}", tones.BAD))] if dangling else []
    waiting += [tones.text((f"? {count(possible, 'possible reference')}", tones.WARN))] if possible else []
    waiting += [tones.text((settle_key, tones.KEY), " settles them one by one")] if settle_key else []
    return [first, Text("  ").join(waiting)]
