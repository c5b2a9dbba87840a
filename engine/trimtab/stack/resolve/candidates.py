"""The assets that a name may mean, narrowed by kind, by tree and by the host's precedence."""

from trimtab.rules.schema.stack import Kind
from trimtab.stack.discovery import FilePlace
from trimtab.stack.formats import shared_depth
from trimtab.stack.matches.match import Match, is_plain
from trimtab.stack.matches.wordlists import Wordlists
from trimtab.stack.resolve.certainty import fits_kind
from trimtab.stack.resolve.names import AssetName, Names, route_of

_ABBREVIATION = 3
_CALLED_BY_BARE_NAME = ("skill", "agent")


class Candidates:
    def __init__(self, names: Names, words: Wordlists) -> None:
        self._names, self._words, self._rules = names, words, words.rules
        self._named: dict[tuple[object, ...], list[AssetName]] = {}

    def named(self, match: Match) -> list[AssetName]:
        """Every asset that has the name, as it is spelled."""
        spelling = match.name, match.kinds, match.cue, match.exact, match.marked
        if (found := self._named.get(spelling)) is None:
            answers = self._names.answers.get(match.name.lower(), ())
            found = self._named[spelling] = [a for a in answers if _is_spelled(a, match, self._words)]
        return found

    def flattened(self, match: Match) -> list[AssetName]:
        """For `/group:name`, what is called `group-name`: a copy for a host that has no namespaces."""
        if match.cue not in ("call", "word") and match.namespace not in self._names.declared:
            return []  # `npm run test:unit`
        flat = f"{match.namespace}:{match.name}".replace(":", "-")
        answers = self._names.answers.get(flat.lower(), ())
        return [
            a
            for a in answers
            if a.text == flat
            and ":" not in a.asset.declared
            and a.asset.kind in self._rules.slash_kinds.get("", ())
        ]

    def slash_kinds(self, place: FilePlace, match: Match, answers: list[AssetName]) -> tuple[Kind, ...]:
        """What a slash calls in this file's host, else in the hosts of the assets themselves."""
        rows = self._rules.slash_kinds
        own = rows.get(place.host) or rows.get("", ())
        if any(a.asset.kind in own and self._names.is_near(place, a.asset) for a in answers):
            return own
        theirs = (a.asset.kind for a in answers if a.asset.kind in rows.get(a.asset.host, ()))
        return tuple(dict.fromkeys((*own, *match.kinds, *theirs)))

    def narrowed(self, place: FilePlace, match: Match, answers: list[AssetName]) -> list[AssetName]:
        """Those that are left. More than one means that the text does not tell them apart."""
        fitting = [a for a in answers if a.asset.tree == place.tree and fits_kind(a, match)]
        fitting = fitting or [answer for answer in answers if fits_kind(answer, match)]
        if match.cue != "call" and not any(self._names.is_near(place, a.asset) for a in fitting):
            fitting = [answer for answer in answers if self._names.is_near(place, answer.asset)] or fitting
        answers = self._names.nearest(place, fitting or answers)
        if len(answers) == 1:
            return answers
        one_kind = len({answer.asset.kind for answer in answers}) == 1
        speaker = place.source.id if place.source else ""

        def likelihood(answer: AssetName) -> tuple[int, ...]:
            asset, kinds = answer.asset, match.kinds
            is_self = asset.id == speaker
            by_kind = -kinds.index(asset.kind) if asset.kind in kinds else 0
            return (
                not (is_self and match.exact),
                # "The `x` skill" means a skill, even one that is gone, before a command of that name.
                by_kind if match.cue == "word" else 0,
                # With a slash, a command shows how it is called itself.
                is_self and match.form == "slash" and asset.kind != "agent",
                not answer.gone,
                bool(match.namespace) and match.namespace == asset.namespace,
                len(answer.text) == len(match.name),  # `kit:ship` is `ship` before it is `kit-ship`
                answer.origin != "title",
                by_kind,
                is_self and not match.cue,
                match.name.endswith(asset.kind),
                asset.kind in _CALLED_BY_BARE_NAME,
                asset.kind != "template",
                answer.text == asset.name and (one_kind or match.cue != ""),
                # A mirror of several plugins has each one's asset under its own file name.
                one_kind and bool(match.namespace) and asset.stem == match.name,
                one_kind and shared_depth(place.file, asset.id),
                # A host loads `skills/x`, and not `skills/old/x`.
                one_kind and asset.kind in self._rules.wrappers and not route_of(asset),
            )

        ranks = [likelihood(answer) for answer in answers]
        best = max(ranks)
        return list({a.asset.id: a for a, rank in zip(answers, ranks, strict=True) if rank == best}.values())

    def wrapped(self, place: FilePlace, match: Match, answers: list[AssetName]) -> list[AssetName]:
        """Where an asset writes its own name: the others of that name that it may be a wrapper of."""
        order, source = self._rules.wrappers, place.source
        if source is None or source.kind not in order or all(a.asset.id != source.id for a in answers):
            return []
        inner = order[order.index(source.kind) + 1 :]
        return [
            answer
            for answer in answers
            if answer.asset.kind in inner and answer.asset.tree == source.tree and fits_kind(answer, match)
        ]


def _is_spelled(answer: AssetName, match: Match, words: Wordlists) -> bool:
    """Whether the text can mean this name. Another spelling needs a word such as "agent" beside it."""
    if answer.asset.kind == "registry":
        return match.kinds == ("registry",) and (match.exact or (match.marked and match.cue == "word"))
    if match.name == answer.text and answer.origin != "title":
        return True
    if answer.asset.kind == "agent" and not match.kinds:
        # An agent's name is a proper noun: "the Verifier", "TESTER", "Senior Dev", "QA Engineer".
        if " " in match.name:
            is_proper = not any(map(str.islower, match.name.split()))
            return is_proper or (words.is_role(answer.text) and match.name == answer.text.capitalize())
        return is_plain(match.name) or (words.is_role(answer.text) and not match.name.isupper())
    # "The QA agent" is an abbreviation and "TESTER" a role, where "REVIEW" is a state or a constant.
    is_name = words.is_role(answer.text) or (match.cue == "word" and len(match.name) <= _ABBREVIATION)
    shouted = match.name.isupper() and not is_name
    return answer.asset.kind in match.kinds[:1] and not match.exact and not shouted
