"""Compare two versions of a text: the same but for form, only added to, or edited."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from trimtab.checks.changes.differences import Difference
from trimtab.checks.changes.edit_script import Replacement, replacements
from trimtab.checks.changes.lines import TokenLine
from trimtab.checks.changes.typos import Fix, TypoChecker
from trimtab.words import count


class Growth(NamedTuple):
    """How a new text holds all of the old one: the lines that it adds, and the typos that it fixes."""

    added: tuple[TokenLine, ...]
    fixes: tuple[tuple[Fix, int], ...]


class TextReader:
    """Compares texts with one stack's spelling, and looks only at whole lines above `most_lines`."""

    def __init__(self, typo_checker: TypoChecker, most_lines: int, most_edits: int) -> None:
        self._typo_checker = typo_checker
        self._most_lines, self._most_edits = most_lines, most_edits

    def differences(
        self, old: Sequence[TokenLine], new: Sequence[TokenLine], file: str
    ) -> Iterator[Difference]:
        """Nothing, if only white space, emphasis and comments differ."""
        grown = self.growth(old, new)
        if grown is None:
            yield self.edit(old, new, file)
            return
        for (wrong, right), line in grown.fixes:
            yield Difference("form", f"a typo was fixed ({wrong} → {right})", file, line, typos=1)
        if grown.added:
            text = f"{count(len(grown.added), 'line')} added, and none changed"
            yield Difference("addition", text, file, grown.added[0].number)

    def says_the_same(self, old: Sequence[TokenLine], new: Sequence[TokenLine]) -> bool:
        grown = self.growth(old, new)
        return grown is not None and not grown.added

    def growth(self, old: Sequence[TokenLine], new: Sequence[TokenLine]) -> Growth | None:
        """None unless the old text survives whole and in order, however its lines now break."""
        old, new = _differing(old, new)
        wanted = tuple(token for line in old for token in line.tokens)
        spare = sum(len(line.tokens) for line in new) - len(wanted)
        if spare < 0:
            return None
        if old and spare and len(new) > self._most_lines:
            found = self._replacements(old, new)
            added = tuple(new[at] for replaced in found for at in replaced.new)
            return None if any(replaced.old for replaced in found) else Growth(added, ())
        # An exact reading comes first: an added line may differ from an old one by a single letter.
        for most_fixes in (0, self._typo_checker.most):
            grown = self._aligned(wanted, new, spare, most_fixes)
            if grown and self._typo_checker.confirms([fix for fix, _ in grown.fixes]):
                return grown
        return None

    def _aligned(
        self, wanted: tuple[str, ...], new: Sequence[TokenLine], spare: int, most: int
    ) -> Growth | None:
        """Each new line either goes on with the old tokens, or is added. Ways are kept by tokens matched."""
        # A way holds the lines that it kept, as bits, and the fixes that it needed.
        ways: dict[int, tuple[int, tuple[tuple[Fix, int], ...]]] = {0: (0, ())}
        seen = 0
        for index, line in enumerate(new):
            size = len(line.tokens)
            seen += size
            following = {at: way for at, way in ways.items() if seen - at <= spare}
            for at, (kept, fixes) in ways.items():
                here = wanted[at : at + size]
                if here != line.tokens and not most:
                    continue
                more = () if here == line.tokens else self._fixes(here, line)
                if more is not None and len(fixes) + len(more) <= most:
                    rival = following.get(at + size)
                    if rival is None or len(rival[1]) > len(fixes) + len(more):
                        following[at + size] = (kept | 1 << index, fixes + more)
            if not (ways := following):
                return None
        if len(wanted) not in ways:
            return None
        kept, fixes = ways[len(wanted)]
        return Growth(tuple(line for index, line in enumerate(new) if not kept >> index & 1), fixes)

    def _fixes(self, old: tuple[str, ...], line: TokenLine) -> tuple[tuple[Fix, int], ...] | None:
        if len(old) != len(line.tokens):
            return None
        fixes = []
        for wrong, right in zip(old, line.tokens, strict=True):
            if wrong != right:
                if not self._typo_checker.could_fix(wrong, right):
                    return None
                fixes.append(((wrong, right), line.number))
        return tuple(fixes)

    def edit(self, old: Sequence[TokenLine], new: Sequence[TokenLine], file: str) -> Difference:
        """How many lines changed or went, at the first of them."""
        was, now = _differing(old, new)
        places = [line.number for line in new] or [1]
        start = next(
            (i for i, (a, b) in enumerate(zip(old, new, strict=False)) if a.tokens != b.tokens), len(new)
        )
        hunks = [
            (went.start, went.stop, came.start, came.stop)
            for went, came in self._replacements(was, now)
            if went and _tokens(was[went.start : went.stop]) != _tokens(now[came.start : came.stop])
        ] or [(0, len(was), 0, len(now))]
        verb = "changed" if any(d > c for _, _, c, d in hunks) else "removed"
        text = f"{count(sum(b - a for a, b, _, _ in hunks) or len(now), 'existing line')} {verb}"
        return Difference("edit", text, file, places[min(start + hunks[0][2], len(places) - 1)])

    def _replacements(self, old: Sequence[TokenLine], new: Sequence[TokenLine]) -> list[Replacement]:
        return replacements([line.tokens for line in old], [line.tokens for line in new], self._most_edits)


def _tokens(lines: Sequence[TokenLine]) -> list[str]:
    return [token for line in lines for token in line.tokens]


def _differing(
    old: Sequence[TokenLine], new: Sequence[TokenLine]
) -> tuple[Sequence[TokenLine], Sequence[TokenLine]]:
    """Both texts without the lines that they begin and end with in common."""
    shorter = min(len(old), len(new))
    start = next((i for i in range(shorter) if old[i].tokens != new[i].tokens), shorter)
    end = next(
        (i for i in range(shorter - start) if old[-1 - i].tokens != new[-1 - i].tokens), shorter - start
    )
    return old[start : len(old) - end], new[start : len(new) - end]
