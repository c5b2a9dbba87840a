"""How sure it is that a name means the asset that has it."""

from trimtab.stack.formats import are_kin
from trimtab.stack.judging.names import Answer
from trimtab.stack.judging.verdict import Verdict
from trimtab.stack.sightings.sighting import ADJECTIVE, AMONG_STRANGERS, Sighting, is_plain

_NAMED_BY_PATH = ("instructions", "template")


def fits_kind(answer: Answer, sighting: Sighting) -> bool:
    return not sighting.kinds or answer.asset.kind in sighting.kinds


def weigh(sighting: Sighting, answer: Answer, caller: str, *, near: bool, example: bool) -> Verdict | None:
    """`caller` is the stem of the asset that speaks.

    `near`: a host loads the two together. `example`: the sentence gives the name as one.
    """
    asset = answer.asset
    plain = not sighting.namespace and is_plain(sighting.name)
    if (plain or answer.origin == "title") and _is_only_a_word(sighting, answer, near):
        return None
    doubt = "" if sighting.namespace else _doubt(sighting, answer, plain, caller)
    if not (doubt or near or sighting.namespace):
        doubt = _doubt_from_afar(sighting, fits_kind(answer, sighting), plain, example)
    if not doubt:
        reason = f"it is called under {sighting.namespace}" if sighting.namespace else sighting.evidence
        reason = reason or "it is the asset's exact name"
        return Verdict("certain", reason, asset, answer.origin, answer.gone, _warning(sighting, answer))
    in_backticks = sighting.form == "backticks"
    # A plain word is worth a person's time only in backticks, in a sentence, with nothing against it.
    latent = plain and not sighting.cue and (not in_backticks or sighting.doubt or sighting.is_entry)
    verdict = Verdict("latent" if latent else "possible", doubt, asset, answer.origin, answer.gone)
    clear = not sighting.doubt and answer.origin != "title"
    verdict.by_repetition = (clear and (in_backticks or not plain)) or sighting.doubt == AMONG_STRANGERS
    is_real = near or not (example or sighting.in_code)
    verdict.by_company = is_real and (clear or sighting.doubt == ADJECTIVE)
    return verdict


def _is_only_a_word(sighting: Sighting, answer: Answer, near: bool) -> bool:
    """Only an outright call carries ordinary words across kinds, and only a kind word across plugins."""
    kind = answer.asset.kind
    outright = sighting.exact or (sighting.cue == "word" and sighting.marked)
    if not fits_kind(answer, sighting) and not (near and outright):
        return True
    if not near and sighting.cue not in ("word", "call"):
        return True
    if sighting.form == "aside":
        return kind != "agent"
    return kind in _NAMED_BY_PATH and not sighting.kinds and not sighting.exact


def _doubt(sighting: Sighting, answer: Answer, plain: bool, caller: str) -> str:
    kind = answer.asset.kind
    # An agent's name is a noun, as in "code-reviewer checks it", and so is `tdd-red` in `tdd-green`.
    is_noun = kind == "agent" or are_kin(caller, answer.text)
    if sighting.doubt and not (sighting.doubt == ADJECTIVE and is_noun):
        return sighting.doubt
    if answer.origin == "title" and sighting.name.islower():
        return "it may describe the work rather than name the asset"
    if plain and not sighting.cue:
        return "it is a plain word, and nothing says that the asset is meant"
    if kind in _NAMED_BY_PATH and not (
        sighting.form == "backticks" or sighting.exact or kind in sighting.kinds
    ):
        return f"{article(kind)} is usually named by its path"
    return ""


def _doubt_from_afar(sighting: Sighting, fits: bool, plain: bool, example: bool) -> str:
    """Tutorials borrow real names for their examples, so across plugins it takes more."""
    if sighting.exact:
        return ""
    if example or (sighting.in_code and (plain or sighting.cue != "call")):
        return "it stands in an example, and the asset is in another plugin"
    # Nobody hits on a name of three words by chance.
    telling = sighting.cue or (sighting.marked and sighting.name.count("-") > 1)
    in_words = (plain or " " in sighting.name) and not sighting.marked and sighting.cue != "call"
    if not telling or not fits or in_words:
        return "it is a weak match, and the asset is in another plugin"
    return ""


def _warning(sighting: Sighting, answer: Answer) -> str:
    """Why the host might not find the asset under what is written."""
    asset = answer.asset
    told = sighting.cue in ("word", "call") and sighting.form != "at"
    if told and not fits_kind(answer, sighting) and sighting.kinds[0] in ("skill", "agent"):
        return f"it is called as {article(sighting.kinds[0])}, but it is {article(asset.kind)}"
    invoked = sighting.namespace or (sighting.cue == "call" and sighting.kinds)
    if not invoked or asset.kind in (*_NAMED_BY_PATH, "registry"):
        return ""
    if sighting.name != asset.name.rpartition(":")[2] and (sighting.exact or answer.origin != "title"):
        return f"the host calls this {asset.kind} {asset.name}, not {sighting.name}"
    by_tool = sighting.exact and sighting.form != "manifest"
    if by_tool and asset.kind == "agent" and asset.namespace and not sighting.namespace and not asset.host:
        return f"a plugin's agent needs its prefix: {asset.namespace}:{asset.name}"
    return ""


def article(kind: str) -> str:
    noun = "instructions file" if kind == "instructions" else kind
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"
