"""How sure it is that a name means the asset that has it."""

from trimtab.stack.judging.names import Answer
from trimtab.stack.judging.verdict import Verdict
from trimtab.stack.sightings.sighting import ADJECTIVE, Sighting, is_plain

_NAMED_BY_PATH = ("instructions", "template")


def fits_kind(answer: Answer, sighting: Sighting) -> bool:
    return not sighting.kinds or answer.asset.kind in sighting.kinds


def weigh(sighting: Sighting, answer: Answer, *, near: bool, example: bool) -> Verdict | None:
    """`near`: a host loads the two together. `example`: the sentence gives the name as one."""
    asset, fits = answer.asset, fits_kind(answer, sighting)
    plain = not sighting.namespace and is_plain(sighting.name)
    if plain or answer.origin == "title":
        # Only an outright call carries a plain word across kinds, and only a kind word across plugins.
        if not fits and not (near and (sighting.exact or (sighting.cue == "word" and sighting.marked))):
            return None
        if not near and sighting.cue not in ("word", "call"):
            return None
        if asset.kind in _NAMED_BY_PATH and not sighting.kinds and not sighting.exact:
            return None
        if sighting.form == "aside" and asset.kind != "agent":
            return None
    verdict = Verdict("certain", "", asset, answer.origin, answer.gone)
    doubt = "" if sighting.namespace else _doubt(sighting, answer, plain)
    if not (doubt or near or sighting.namespace):
        doubt = _doubt_from_afar(sighting, fits, plain, example)
    if doubt:
        verdict.certainty, verdict.reason = "possible", doubt
        if (
            plain
            and not sighting.cue
            and (sighting.form != "backticks" or sighting.doubt or sighting.is_entry)
        ):
            verdict.certainty = "latent"
        clear = not sighting.doubt and answer.origin != "title"
        verdict.by_repetition = sighting.form == "backticks" or (clear and not plain)
        verdict.by_company = (clear or sighting.doubt == ADJECTIVE) and (
            near or not (example or sighting.in_code)
        )
    elif sighting.namespace:
        verdict.reason, verdict.warning = (
            f"it is called under {sighting.namespace}",
            _warning(sighting, answer),
        )
    else:
        verdict.reason, verdict.warning = (
            sighting.evidence or "it is the asset's exact name",
            _warning(sighting, answer),
        )
    return verdict


def _doubt(sighting: Sighting, answer: Answer, plain: bool) -> str:
    kind = answer.asset.kind
    # An agent's name is a noun, as in "code-reviewer checks it".
    if sighting.doubt and not (sighting.doubt == ADJECTIVE and kind == "agent"):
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
