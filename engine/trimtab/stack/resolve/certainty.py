"""How sure it is that a name means the asset that has it."""

from trimtab.stack.formats import are_kin
from trimtab.stack.matches.match import ADJECTIVE, AMONG_STRANGERS, Match, is_plain
from trimtab.stack.resolve.names import AssetName
from trimtab.stack.resolve.resolution import Resolution

_NAMED_BY_PATH = ("instructions", "template")


def fits_kind(answer: AssetName, match: Match) -> bool:
    return not match.kinds or answer.asset.kind in match.kinds


def weigh(
    match: Match, answer: AssetName, caller: str, *, near: bool, example: bool, is_role: bool
) -> Resolution | None:
    """`caller` is the stem of the asset that speaks.

    `near`: a host loads the two together. `example`: the sentence gives the name as one.
    `is_role`: it is an agent with a name such as `tester`.
    """
    asset = answer.asset
    plain = not match.namespace and is_plain(match.name)
    if (plain or answer.origin == "title") and _is_only_a_word(match, answer, near):
        return None
    if plain and not is_role and _is_topic(match, answer):
        return None
    doubt = "" if match.namespace else _doubt(match, answer, plain, caller, is_role)
    if not (doubt or near or match.namespace):
        doubt = _doubt_from_afar(match, fits_kind(answer, match), plain, example)
    if not doubt:
        reason = f"it is called under {match.namespace}" if match.namespace else match.evidence
        reason = reason or "it is the asset's exact name"
        verdict = Resolution("certain", reason, asset, answer.origin, answer.gone, _warning(match, answer))
        verdict.is_role = is_role
        if match.namespace and len(answer.text) > len(match.name):
            verdict.with_namespace = True
            verdict.warning = (
                f"the host calls this {asset.kind} {asset.name}, not {match.namespace}:{match.name}"
            )
        return verdict
    clear = not match.doubt and answer.origin != "title"
    is_word = (plain or answer.origin == "title") and not match.cue
    stands_out = match.form == "backticks" or (match.set_apart and asset.kind == "agent")
    # A plain word is worth a person's time only if it stands out, in a sentence, with nothing against it.
    latent = is_word and (not stands_out or match.doubt or match.is_entry)
    verdict = Resolution("latent" if latent else "possible", doubt, asset, answer.origin, answer.gone)
    verdict.is_role = is_role and not match.in_compound
    verdict.by_repetition = (clear and (stands_out or not plain)) or match.doubt == AMONG_STRANGERS
    is_real = near or not (example or match.in_code)
    is_listed = not plain or match.form != "name" or bool(match.cue) or match.is_entry
    verdict.by_company = is_real and is_listed and (clear or match.doubt == ADJECTIVE)
    verdict.by_convention = near and is_word and not match.doubt
    return verdict


def _is_only_a_word(match: Match, answer: AssetName, near: bool) -> bool:
    """Only an outright call carries ordinary words across kinds, and only a kind word across plugins."""
    kind = answer.asset.kind
    outright = match.exact or (match.cue == "word" and match.marked)
    if not fits_kind(answer, match) and not (near and outright):
        return True
    if not near and match.cue not in ("word", "call"):
        return True
    if match.form == "aside":
        return kind != "agent"
    return kind in _NAMED_BY_PATH and not match.kinds and not match.exact


def _is_topic(match: Match, answer: AssetName) -> bool:
    """As the bare "security" is, where `security.md` holds the agent `review-security`."""
    asset = answer.asset
    has_other_name = asset.kind == "agent" and answer.text != asset.name and "-" in asset.name
    return has_other_name and match.form == "name" and match.cue in ("", "listed")


def _doubt(match: Match, answer: AssetName, plain: bool, caller: str, is_role: bool) -> str:
    kind = answer.asset.kind
    # An agent's name is a noun, as in "code-reviewer checks it", and so is `tdd-red` in `tdd-green`.
    is_noun = kind == "agent" or are_kin(caller, answer.text)
    if match.doubt and not (match.doubt == ADJECTIVE and is_noun) and not (is_role and match.form == "at"):
        return match.doubt
    if answer.origin == "title" and (match.name.islower() or not match.cue):
        return "it may describe the work rather than name the asset"
    if plain and not match.cue:
        return "it is a plain word, and nothing says that the asset is meant"
    is_distinct = match.form == "backticks" or (kind == "instructions" and match.name.count("-") > 1)
    if kind in _NAMED_BY_PATH and not (is_distinct or match.exact or kind in match.kinds):
        return f"{article(kind)} is usually named by its path"
    return ""


def _doubt_from_afar(match: Match, fits: bool, plain: bool, example: bool) -> str:
    """Tutorials borrow real names for their examples, so across plugins it takes more."""
    if match.exact:
        return ""
    if example or (match.in_code and (plain or match.cue != "call")):
        return "it stands in an example, and the asset is in another plugin"
    # Nobody hits on a name of three words by chance.
    telling = match.cue or (match.marked and match.name.count("-") > 1)
    in_words = (plain or " " in match.name) and not match.marked and match.cue != "call"
    if not telling or not fits or in_words:
        return "it is a weak match, and the asset is in another plugin"
    return ""


def _warning(match: Match, answer: AssetName) -> str:
    """Why the host might not find the asset under what is written."""
    asset = answer.asset
    told = match.cue in ("word", "call") and match.form not in ("at", "slash")
    if told and not fits_kind(answer, match) and match.kinds[0] in ("skill", "agent"):
        return f"it is called as {article(match.kinds[0])}, but it is {article(asset.kind)}"
    invoked = match.namespace or (match.cue == "call" and match.kinds)
    if not invoked or asset.kind in (*_NAMED_BY_PATH, "registry"):
        return ""
    if match.name != asset.name.rpartition(":")[2] and (match.exact or answer.origin != "title"):
        return f"the host calls this {asset.kind} {asset.name}, not {match.name}"
    by_tool = match.exact and match.form != "manifest"
    if by_tool and asset.kind == "agent" and asset.namespace and not match.namespace and not asset.host:
        return f"a plugin's agent needs its prefix: {asset.namespace}:{asset.name}"
    return ""


def article(kind: str) -> str:
    noun = "instructions file" if kind == "instructions" else kind
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"
