"""What proves that a name means an asset: a key, a call, a sigil, a namespace, the word for its kind."""

import re
from collections.abc import Sequence

from trimtab.change.occurrences.bearers import ANOTHER_ASSET, Bearers
from trimtab.change.occurrences.hit import Hit
from trimtab.change.occurrences.model import Reading
from trimtab.change.occurrences.other_uses import OtherUses
from trimtab.rules import Rules
from trimtab.stack.matches.wordlists import Wordlists, any_of

KEY, CALL, KIND = "it is the value of a key", "it is a call", "the word for its kind stands beside it"
ARGUMENT = Reading("leave", "it is an argument, a variable or a placeholder")
_UNSURE_CALL = Reading("ask", "it looks like a call, but may be something else")

_CALL_END = re.compile(r"\\?[\"'`]?\s*[,)]|[ :]\*|\*?\)| [^()]*\)")
_ITEM_END = re.compile(r"\\?[\"'`]?\s*(?:[,\]})]|#|$)")
_BOUNDARY = re.compile(r"(?:\A|\\[nt]|[^\w./\\%<@$-]|[^\x00-\x7f])\Z")
_SERIES = re.compile(r"(?:,|\band|\bor|/|&) *[`*\"']+\Z")
_WORDS = re.compile(r"[a-z]+(?:-[a-z]+)?")


class Proofs:
    def __init__(self, bearers: Bearers, words: Wordlists, uses: OtherUses, rules: Rules) -> None:
        self._bearers, self._words, self._uses, self._rules = bearers, words, uses, rules
        self._cues, self._olds = rules.scan.cues, bearers.subject.olds
        self._call = re.compile(rf"\b({any_of(self._cues.calls)})\(((?:[\w:-]+, *)*)\\?[\"'`]?\Z")

    def read(self, hit: Hit) -> Reading | None:
        """None if the hit has none of these forms."""
        for form in (self._in_call, self._under_key, self._in_namespace, self._after_sigil, self._by_kind):
            if reading := form(hit):
                return reading
        return self._handed_over(hit)

    def _among(self, hit: Hit, kinds: Sequence[str], reason: str, *, first: bool = False) -> Reading | None:
        """With `first`, an asset of the likeliest kind is meant before one of another."""
        named = self._bearers.named
        assets = (named(hit, kinds[:1]) if first else []) or named(hit, kinds)
        if hit.namespace:
            return self._in_namespace(hit, kinds, reason)
        return self._bearers.settle(hit, assets, reason) if assets else None

    def _is_exact(self, hit: Hit) -> bool:
        return hit.written in self._bearers.subject.names

    def _in_call(self, hit: Hit) -> Reading | None:
        call = "(" in hit.head and self._call.search(hit.head)
        if call and _CALL_END.match(hit.after) and (hit.marked or not hit.opening):
            return (
                self._among(hit, self._cues.calls[call[1]], CALL, first=True) if self._is_exact(hit) else None
            )
        kinds = self._cues.arguments.get(hit.previous)
        if kinds and hit.gap.strip() and (hit.marked or _ITEM_END.match(hit.after)) and self._is_exact(hit):
            return self._among(hit, kinds, KEY)
        return None

    def _under_key(self, hit: Hit) -> Reading | None:
        scalar, keys = hit.file.scalar_at(hit.start), self._rules.scan.keys
        scanned = hit.ours[0] if hit.ours else None
        if scanned and scanned.key and scanned.form in ("manifest", "handoff") and hit.is_certain:
            return Reading("rewrite", KEY, (scanned.target or scanned.former,))
        path = scalar.keys if scalar else tuple(scanned.key.split(".")) if scanned and scanned.key else ()
        whole = bool(scanned and scanned.key) or (scalar is not None and scalar.value == hit.written)
        if not path or not whole or not self._is_exact(hit):
            return None
        said = [word for key in path for word in re.split(r"[-_]", key.lower()) if word in self._words.kinds]
        kinds = keys.pointers.get(".".join(path)) or (self._words.kinds[said[-1]] if said else ())
        is_label = path[-1] in keys.descriptive and ".".join(path) not in keys.pointers
        return self._among(hit, kinds, KEY, first=True) if kinds and not is_label else None

    def _in_namespace(self, hit: Hit, kinds: Sequence[str] = (), reason: str = "") -> Reading | None:
        prefix = hit.namespace
        if not prefix:
            return None
        reason = reason or "it is called under its namespace"
        kinds = kinds or self._words.strong.get(hit.following.lower(), ())[:1] or self._sigil_kinds(hit)
        named = self._bearers.named(hit, kinds) or self._bearers.named(hit)
        named = [asset for asset in named if asset.kind != "registry"]
        if prefix in self._words.strong or (prefix in self._cues.host_prefixes and hit.sigil):
            fitting = [a for a in named if a.kind in self._words.strong.get(prefix, (a.kind,))]
            return self._bearers.settle(hit, fitting, CALL) if fitting else ANOTHER_ASSET
        under = [
            asset
            for asset in named
            if prefix in (asset.namespace, asset.name.rpartition(":")[0], asset.declared.rpartition(":")[0])
        ]
        if self._is_exact(hit) and (under or hit.is_certain):
            return self._bearers.settle(hit, under or named, reason)
        if any(found.target for found in hit.others):
            return ANOTHER_ASSET
        if hit.ours or any(prefix.endswith(f":{old.namespace}") for old in self._olds):
            return Reading("ask", "its prefix is not known to be the asset's")
        return Reading("leave", "it has another prefix than the asset's")

    def _sigil_kinds(self, hit: Hit) -> tuple[str, ...]:
        return ("agent",) if hit.sigil == "@agent-" else self._cues.sigils.get(hit.sigil, ())

    def _after_sigil(self, hit: Hit) -> Reading | None:
        kinds = self._sigil_kinds(hit)
        if not kinds or not _BOUNDARY.search(hit.head):
            return None
        distinct = self._bearers.is_distinct(hit.written)
        if hit.sigil == "$" and (self._is_variable(hit) or not (distinct or self._is_exact(hit))):
            return ARGUMENT
        if self._uses.of(hit) and not (hit.is_certain and distinct):
            return None
        if hit.is_certain and not self._bearers.named(hit, kinds):
            kinds = tuple(old.kind for old in self._olds)
        said = self._words.strong.get(hit.following.lower(), ())
        if said and said[0] in kinds and self._bearers.named(hit, said[:1]):
            kinds = said[:1]
        reading = self._among(hit, kinds, CALL)
        if reading is None or reading.action != "rewrite":
            return reading
        if not self._is_exact(hit):
            return _UNSURE_CALL
        return reading if distinct or said or self._calls_plain_word(hit) else _UNSURE_CALL

    def _calls_plain_word(self, hit: Hit) -> bool:
        """Before a plain word, a sigil may also begin a route, a decorator, a user's name or a variable."""
        if hit.sigil == "$":
            return not hit.in_code and any(
                old.host in self._rules.occurrences.dollar_hosts for old in self._olds
            )
        if hit.sigil == "@":
            return not hit.in_code and all(old.kind == "agent" for old in self._olds)
        is_place = hit.previous in self._rules.occurrences.places or hit.earlier in self._cues.addresses
        if (is_place or hit.follows_flag) and hit.following.lower() not in self._words.kinds:
            return False
        doubted = (hit.ours and not hit.is_certain) or any(f.certainty == "external" for f in hit.others)
        if hit.in_code:
            begins_line = not hit.head.strip(" \t>#$-*/")
            return not doubted and (begins_line or (hit.is_certain and hit.head[-1:] not in "\"'=(:"))
        return not doubted or any(len(hit.ours) > 1 and f.cue == "call" for f in hit.ours)

    def _is_variable(self, hit: Hit) -> bool:
        name, owner = hit.written.casefold(), hit.file.owner
        declared = (
            word.casefold()
            for scalar in (owner.front_matter.scalars if owner else ())
            if scalar.keys[0] in self._rules.plans.argument_keys
            for word in re.findall(r"[\w-]+", " ".join((*scalar.keys[1:], scalar.value)))
        )
        assigned = re.search(rf"(?<![\w-]){re.escape(hit.written)} ?=[^=]", hit.file.content)
        return name in declared or bool(assigned)

    def _by_kind(self, hit: Hit) -> Reading | None:
        distinct = self._bearers.is_distinct(hit.written)
        word = self._kind_after(hit, distinct) or self._kind_before(hit, distinct) or self._kind_above(hit)
        if not word:
            return None
        kinds = self._words.kinds[word]
        # "The `test` command" is no proof for a skill: such words are everyday ones too.
        return self._among(
            hit, kinds if word in self._words.strong or distinct else kinds[:1], KIND, first=True
        )

    def translated_kind(self, hit: Hit) -> str:
        """The kind that a word of another script names right beside it, as in `scout 스킬을`."""
        after, words = hit.after.lstrip("`*_\"'”’」』 "), self._rules.occurrences.kind_words
        before = hit.before.rstrip("`*_\"'“‘「『 :：")
        beside = [kind for kind in words if after.startswith(words[kind])]
        beside += [kind for kind in words if before.endswith(words[kind])]
        return next((kind for kind in beside if kind in self._words.kinds), "")

    def _kind_after(self, hit: Hit, distinct: bool) -> str:
        if self._is_exact(hit) and (distinct or hit.marked) and (kind := self.translated_kind(hit)):
            return kind
        word = hit.following.lower()
        if word == "slash":
            word = hit.later.lower()
        if word not in self._words.kinds or (hit.opening and not hit.marked and not hit.previous):
            return ""
        plural = word not in self._cues.kinds and word not in self._cues.weak_kinds
        if hit.previous in self._words.indefinite and not hit.marked:
            return ""
        if self._is_exact(hit) and (distinct or hit.marked):
            return word if distinct or not plural or _SERIES.search(hit.before) else ""
        # "Django skills" and "the Azure Agent Service" speak of a product.
        is_title = hit.following[0].isupper() and hit.later[:1].isupper()
        introduced = hit.previous == "the" or hit.previous in self._cues.phrase_verbs
        # So does "the Django skill level", where "the Django skill checks" names the skill.
        later = hit.later.lower()
        is_title |= bool(later) and not (
            self._is_exact(hit) or later in self._words.joining or later.endswith("s")
        )
        if word in self._cues.kinds and not is_title and (introduced or distinct):
            return "" if hit.written.isupper() and not hit.is_certain else word
        return ""

    def _kind_before(self, hit: Hit, distinct: bool) -> str:
        word = self._words.options.get(hit.previous, hit.previous)
        word = hit.earlier if word in self._cues.naming else word
        if word not in self._words.kinds or not self._is_exact(hit):
            return ""
        if distinct or hit.marked:
            return word
        is_value = hit.gap.strip() and _ITEM_END.match(hit.after)
        by_scan = hit.is_certain and hit.ours[0].cue == "word"
        return word if word in self._words.strong and (is_value or by_scan) else ""

    def _kind_above(self, hit: Hit) -> str:
        """The word may stand at the end of a series, over a column, or in the heading of a list."""
        scanned = next(
            (found for found in (*hit.ours, *hit.others) if found.cue in ("word", "section")), None
        )
        if scanned is None or not self._is_exact(hit):
            return ""
        markup = hit.file.markup
        if scanned.cue == "word":
            title = hit.line if hit.marked else ""
        elif hit.start in markup.catalogue:
            return "skill" if self._bearers.named(hit, ("skill",)) else "agent"
        else:
            title = markup.column(hit.start) or markup.heading(hit.start)
        said = {word.removesuffix("s") for word in _WORDS.findall(title.lower()) if word in self._words.kinds}
        said = {word for word in said if word in self._words.strong} or said
        return said.pop() if len(said) == 1 else ""

    def _handed_over(self, hit: Hit) -> Reading | None:
        """ "Delegate to `reviewer`" is a call. "Use `django`" is not."""
        verbs = (hit.previous, f"{hit.earlier} {hit.previous}")
        if not self._is_exact(hit) or not any(verb in self._rules.occurrences.calling for verb in verbs):
            return None
        if hit.following.lower() in self._words.other_things or self._uses.of(hit):
            return None
        if hit.marked or self._bearers.is_distinct(hit.written):
            return self._among(hit, ("agent", "skill", "command", "prompt"), CALL)
        return self._among(hit, ("agent",), CALL) if hit.is_certain else None
