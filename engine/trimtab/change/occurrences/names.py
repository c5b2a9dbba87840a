"""Read a hit that is a name on its own, in no path."""

import posixpath
import re
from collections.abc import Callable, Iterable

from trimtab.change.occurrences.bearers import ANOTHER_ASSET, SEVERAL, Bearers
from trimtab.change.occurrences.hit import Hit
from trimtab.change.occurrences.model import Reading
from trimtab.change.occurrences.other_uses import OtherUses
from trimtab.change.occurrences.proofs import ARGUMENT, KEY, Proofs
from trimtab.rules import Rules
from trimtab.stack.matches.wordlists import Wordlists

BARE = "only the asset bears this name"
_BORROWED = "it is a name in Latin letters in other text, and only the asset bears it"
OWN_NAME = "it is the asset's own name or title"
PLAIN = Reading("ask", "it is a plain word, and nothing proves that the asset is meant")
ORDINARY = Reading("leave", "it is an ordinary word, or a product's name")
_LABEL = Reading("leave", "it is a tag, a label or the name of something else")
_OTHER_SPELLING = Reading("ask", "it is spelled otherwise than the asset's name")
_PHRASE = Reading("ask", "the words beside it suggest that it means something else")
_EXAMPLE = Reading("ask", "it stands in another plugin, where it may be an example")
_IN_PROGRAM = Reading("ask", "it stands in a program or a setting, in no form that proves it")

_BRACKETS = {"{": "}", "<": ">", "</": ">", "{{ ": " }}"}
_COMMENT = re.compile(r"^\s*(?:#|//|\*|/\*|--|\"\"\"|<!--)|\s(?:#|//) ")
_HEADING = re.compile(r"\ufeff?# +[`/]*")
_LISTED = re.compile(r"(?:→|->|=>|⇒) *\Z")
_BEFORE_IN_SERIES = re.compile(r"([\w-]+)(?:, ?|、| \+ | or )\Z")
_AFTER_IN_SERIES = re.compile(r"(?:, ?|、| \+ | or )([\w-]+)")
_BEFORE_IN_CHAIN = re.compile(r"([A-Za-z][\w-]*)(?:[(（][^()]*[)）])? ?(?:→|->|[,、/]) ?\Z")
_AFTER_IN_CHAIN = re.compile(r"(?:[(（][^()]*[)）])? ?(?:→|->|[,、/]) ?([A-Za-z][A-Za-z0-9_-]*)")
_LIST_TITLE = re.compile(r"(\w+)\**:\** (?:[\w-]+, )*\Z")
_LATIN_BEFORE = re.compile(r"[A-Za-z] ?(?:[の的의] ?)?[`*]*\Z")
_LATIN_AFTER = re.compile(r"[`*]* [A-Za-z-]")
_FLAG = re.compile(r"(?: [a-z]+)* --?[a-z]")
_SERIES_REACH = 40
_NAMES = re.compile(r"[A-Za-z]\w*(?:-\w+)+")


class NameReader:
    def __init__(self, bearers: Bearers, uses: OtherUses, rules: Rules) -> None:
        self._bearers, self._uses, self._rules = bearers, uses, rules
        self._subject, self._words = bearers.subject, Wordlists(rules.scan)
        self._proofs = Proofs(bearers, self._words, uses, rules)
        self.also = ""
        """What else the repository uses the name for: a package, a program or an address."""
        self.is_everyday: Callable[[], bool] = lambda: True
        """Gives `is_an_everyday_word` for the whole repository, which few searches need."""

    def is_an_everyday_word(self, hits: Iterable[Hit]) -> bool:
        """Whether the assets also use the name for something else, or for a class of which this is one."""
        is_role = any(old.kind == "agent" for old in self._subject.olds)
        if self.also or (is_role and any(map(self._bearers.ends_another_name, self._subject.names))):
            return True
        others = (hit for hit in hits if hit.file.source and hit.address is None)
        return any(map(self._shows_other_use, others))

    def _shows_other_use(self, hit: Hit) -> bool:
        """English prose does not: that it says "implement" tells nothing of the word in other text."""
        reading = self._read(hit)
        if hit.written in self._subject.names:
            is_run = bool(_FLAG.match(hit.after)) and not hit.sigil
            return is_run or (hit.file.is_prose and reading in (_LABEL, ARGUMENT))
        if self.is_own(hit) and hit.file.markup.heading(hit.start) in ("", hit.line.strip("# ")):
            return False  # its own title
        begins = not any(map(str.isalnum, hit.before)) and not hit.is_in_other_script
        is_ours = reading.action == "rewrite" or (self.is_own(hit) and self._proofs.translated_kind(hit))
        return not (is_ours or begins)

    def _stands_out(self, hit: Hit) -> bool:
        """Whether its script or its capital sets it apart from the words around it."""
        is_apart = hit.is_in_other_script or not hit.written.islower()
        return is_apart and hit.file.is_prose and hit.written in self._subject.names

    def read(self, hit: Hit) -> Reading:
        reading = self._read(hit)
        if reading == PLAIN and self._is_borrowed(hit):
            return Reading("rewrite", _BORROWED)
        if reading == ORDINARY and self._stands_out(hit) and not self.also:
            return ORDINARY if hit.written.islower() and self.is_everyday() else PLAIN
        return reading

    def _is_borrowed(self, hit: Hit) -> bool:
        """Text in another script takes a word in Latin letters for a name. Only the asset may bear that."""
        if not (hit.is_certain and hit.file.is_prose and hit.written in self._subject.names):
            return False
        if hit.in_code or (hit.in_backticks and not hit.marked):
            return False
        is_role = all(old.kind == "agent" for old in self._subject.olds)
        if hit.ours[0].cue == "learned" and not (is_role or hit.marked or self._has_company(hit)):
            return False  # The scan went by the script too, and a skill's name is often just a word.
        in_phrase = _LATIN_BEFORE.search(hit.before) or _LATIN_AFTER.match(hit.after)
        return hit.is_in_other_script and not (in_phrase or self._bearers.is_far(hit) or self.is_everyday())

    def _has_company(self, hit: Hit) -> bool:
        """Whether the word for its kind, or another asset's name in a list or a chain, stands next to it."""
        chained = _BEFORE_IN_CHAIN.search(hit.before[-_SERIES_REACH:]), _AFTER_IN_CHAIN.match(hit.after)
        is_chained = any(found and self._bearers.is_a_name(found[1]) for found in chained)
        return is_chained or bool(self._proofs.translated_kind(hit))

    def _read(self, hit: Hit) -> Reading:
        reading = self._own(hit) or self._something_else(hit) or self._proofs.read(hit) or self._unproven(hit)
        if reading.action != "rewrite" or reading.reason == OWN_NAME:
            return reading
        if self._bearers.is_far(hit) and not (hit.is_certain or hit.namespace):
            return _EXAMPLE
        as_program = (
            "command" in (hit.following.lower(), hit.previous)
            or hit.previous in self._rules.occurrences.calling
        )
        runs = self.also and as_program and not hit.sigil and hit.following.lower() not in self._words.strong
        return self._shared() if runs else reading

    def _shared(self) -> Reading:
        return Reading("ask", f"the repository uses this name for {self.also} too")

    def is_own(self, hit: Hit) -> bool:
        owner = hit.file.owner
        copies = () if self._subject.merges else [move.new.id for move in self._subject.moves]
        return owner is not None and owner.id in (*self._subject.ids, *copies)

    def is_title(self, hit: Hit) -> bool:
        """Whether it is all of a first-level heading in the asset's main file."""
        whole = _HEADING.fullmatch(hit.before) and not hit.after.strip("` \t")
        return bool(whole) and hit.file.is_main and self.is_own(hit) and not hit.in_code

    def _own(self, hit: Hit) -> Reading | None:
        scalar = hit.file.scalar_at(hit.start)
        if scalar and scalar.keys == ("name",):
            return Reading("rewrite", OWN_NAME) if self.is_own(hit) else _LABEL
        if self.is_title(hit):
            return Reading("rewrite", OWN_NAME) if hit.written in self._subject.names else _OTHER_SPELLING
        return None

    def _something_else(self, hit: Hit) -> Reading | None:
        before, after = hit.before, hit.after
        if any(found.target and found.end - found.start > len(hit.written) for found in hit.others):
            return Reading("leave", "it is a part of another asset's name")
        if re.search(r"(?<![\w-])--?\Z", before[-3:]) or any(
            before.endswith(opening) and after.startswith(closing) for opening, closing in _BRACKETS.items()
        ):
            return ARGUMENT
        if re.search(r"(?<![.\w])\.\Z|\w@\Z", before[-2:]) or re.match(r"@[a-z][\w.-]*", after):
            return _LABEL
        if re.match(r":[a-z][\w-]", after) and any(
            asset.namespace == hit.written for asset in self._bearers.all
        ):
            return Reading("leave", "it is the plugin's name")
        if hit.sigil == "#" and not self._has_heading(hit):
            return _LABEL
        return self._under_other_key(hit)

    def _has_heading(self, hit: Hit) -> bool:
        """A link within a file follows the heading that it leads to."""
        heading = re.compile(rf"^#+ +[`/]*{re.escape(hit.written)}`*\s*$", re.MULTILINE)
        return hit.before.endswith("](#") and bool(heading.search(hit.file.content))

    def _under_other_key(self, hit: Hit) -> Reading | None:
        scalar, keys = hit.file.scalar_at(hit.start), self._rules.scan.keys
        if scalar is None or (hit.ours and hit.ours[0].key):
            return None
        if scalar.keys[0] in self._rules.plans.argument_keys and hit.sigil != "/":
            return ARGUMENT
        items = [item.strip() for item in scalar.value.split(",")]
        if hit.written not in items or ".".join(scalar.keys) in keys.pointers:
            return None
        if self.is_own(hit) and scalar.keys[-1] in self._rules.occurrences.title_keys:
            return None
        is_label = not {scalar.keys[0], scalar.keys[-1]}.isdisjoint((*keys.descriptive, *keys.tools))
        return _LABEL if is_label else None

    def _unproven(self, hit: Hit) -> Reading:
        distinct = self._bearers.is_distinct(hit.written)
        if use := self._uses.of(hit):
            return Reading("leave", f"it names {use}")
        named = self._bearers.named(hit)
        if len(named) > len(self._subject.olds):
            if self._tells_of_other(hit):
                return ANOTHER_ASSET
            shared = self._bearers.settle(hit, named, BARE)
            if shared.action == "leave" and (distinct or hit.others):
                return shared
            if shared.action == "ask" and distinct:
                return shared
        else:
            shared = Reading("rewrite", BARE)
        if distinct:
            return self._distinct(hit) or shared
        reading = self._plain(hit)
        return reading._replace(reason=SEVERAL) if reading.action == shared.action == "ask" else reading

    def _tells_of_other(self, hit: Hit) -> bool:
        """Whether its line names the folder or the kind of another bearer, and not the subject's."""

        def is_told(asset_id: str, kind: str) -> bool:
            folder = posixpath.dirname(posixpath.dirname(asset_id) if kind == "skill" else asset_id)
            lists = rf"(?<![\w/]){re.escape(folder)}/?(?![\w/])" if "/" in folder else "(?!)"
            return bool(
                re.search(lists, hit.line) or re.search(rf"(?i)(?<![\w/]){kind}s\b[^.:/]*:", hit.before)
            )

        told = [asset for asset in self._bearers.named(hit) if is_told(asset.id, asset.kind)]
        return bool(told) and not any(map(self._bearers.is_ours, told))

    def _distinct(self, hit: Hit) -> Reading | None:
        """Why a name of several words may yet mean something else."""
        following = hit.following.lower()
        if hit.written not in self._subject.names:
            return self._in_other_spelling(hit)
        if self.also:
            return self._shared()
        if " " in hit.written and not (hit.marked or hit.is_certain or self.is_own(hit)):
            return _PHRASE
        if not hit.file.is_prose and not _COMMENT.search(hit.before):
            is_data = hit.file.path.endswith(self._rules.occurrences.data_endings) or not hit.file.owner
            return None if hit.is_certain and is_data and not hit.file.is_setting else _IN_PROGRAM
        if hit.follows_flag:
            return _PHRASE
        if following in self._rules.occurrences.other_nouns or hit.previous in self._rules.occurrences.labels:
            return _PHRASE
        if (
            hit.marked
            or hit.sigil
            or (following in self._words.kinds and hit.previous not in self._words.indefinite)
        ):
            return None
        if all(old.kind == "agent" for old in self._subject.olds):
            return None  # An agent's name is a noun.
        as_verb = (
            hit.previous == "to" and following in ("the", *self._words.indefinite) and not hit.gap.strip()
        )
        return (
            _PHRASE if as_verb or (hit.previous in self._words.indefinite and not hit.gap.strip()) else None
        )

    def _in_other_spelling(self, hit: Hit) -> Reading | None:
        if " " not in hit.written:
            return _OTHER_SPELLING
        # An agent is spoken of by its title, as a person is.
        titles = [old.name.replace("-", " ").casefold() for old in self._subject.olds if old.kind == "agent"]
        cued = hit.is_certain and hit.ours[0].cue not in ("", "learned") and not hit.written.islower()
        if cued and hit.written.casefold() in titles:
            return None
        return ORDINARY if hit.written.islower() and not hit.is_certain else _OTHER_SPELLING

    def _is_near_its_kind(self, hit: Hit) -> bool:
        """As in "the test command", "Skills: lint, test" and `<name>test</name>`."""
        listed = _LIST_TITLE.search(hit.before)
        words = hit.following.lower(), listed[1].lower() if listed else ""
        kinds = {self._words.kinds[word][0] for word in words if word in self._words.kinds}
        in_tags = hit.before.endswith("name>") or hit.after.startswith(("</skill", "</agent"))
        return (
            in_tags or words[0] in self._words.strong or any(old.kind in kinds for old in self._subject.olds)
        )

    def _is_in_series(self, hit: Hit) -> bool:
        """Whether it is listed next to another asset's name."""
        beside = _BEFORE_IN_SERIES.search(hit.before[-_SERIES_REACH:]), _AFTER_IN_SERIES.match(hit.after)
        return hit.written in self._subject.names and any(m and self._bearers.is_a_name(m[1]) for m in beside)

    def _plain(self, hit: Hit) -> Reading:
        exact = hit.written in self._subject.names
        is_agent = any(old.kind == "agent" for old in self._subject.olds)
        following = hit.following.lower()
        if (
            following in self._words.other_things
            and following not in self._words.kinds
            and not hit.is_certain
        ):
            return _LABEL
        if hit.ours and hit.ours[0].key and hit.is_certain:
            return Reading("ask", f"{KEY} that is not known to name assets")
        if self._proofs.translated_kind(hit):
            return PLAIN
        if not exact and not is_agent and following not in self._words.strong and not hit.is_certain:
            return ORDINARY
        if hit.ours or hit.previous in self._words.strong or self._is_near_its_kind(hit):
            return PLAIN
        if self._is_in_series(hit):
            return PLAIN
        is_role = (
            is_agent and exact and hit.file.is_prose and hit.before.endswith(" ") and hit.after[:1] == " "
        )
        if hit.in_code and not (is_role or _COMMENT.search(hit.before) or _LISTED.search(hit.before)):
            return ORDINARY
        if hit.marked or hit.sigil or _LISTED.search(hit.before) or re.match(r" *(?:→|->|=>)", hit.after):
            return PLAIN
        begins_code = hit.in_backticks and hit.before.endswith("`") and hit.after.startswith(" ")
        if exact and not self.also and (begins_code or hit.previous in self._rules.occurrences.calling):
            return PLAIN
        if hit.previous in self._words.indefinite:
            return ORDINARY
        called = hit.previous in self._rules.scan.cues.phrase_verbs and following in (
            "",
            *self._words.joining,
        )
        near = f"{hit.before[-_SERIES_REACH:]} {hit.after[:_SERIES_REACH]}"
        in_company = any(map(self._bearers.is_a_name, _NAMES.findall(near)))
        return PLAIN if is_agent or called or in_company else ORDINARY
