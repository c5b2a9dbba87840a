"""The findings about what every conversation pays for."""

from collections.abc import Iterator

from trimtab.rules import Rules
from trimtab.stack.formats import is_within
from trimtab.stack.health.finding import Finding
from trimtab.stack.health.listings import Listing
from trimtab.stack.health.overhead import Group
from trimtab.stack.health.summary import Health
from trimtab.stack.health.usage import AssetUsage
from trimtab.stack.model import Stack
from trimtab.words import capitalized, count, listing

_NAMES_SHOWN = 5


def over_listing(over: Listing, rules: Rules) -> Finding:
    first = [f"{entry.name} ({entry.saving:,})" for entry in over.to_trim]
    savings = f"\nTrimming saves most in {listing(first, most=_NAMES_SHOWN)}." if first else ""
    return Finding(
        key=over.key,
        kind="budget",
        title=f"The listing of {over.label} has {over.fill}",
        task=f"Trim the listing of {over.label}",
        evidence=f"Past its budget, {rules.health.listings[over.host].past_it}.{savings}",
        remedy=over.remedy(rules),
        rules=(f"health.listings.{over.host}.budget",),
    )


def never_called(stack: Stack, health: Health) -> Iterator[Finding]:
    """An installed plugin can only be disabled whole, so it is a finding only if none of it was called."""
    never, period = set(health.never_called), health.logs.period if health.logs else ""
    plugins: dict[str, list[AssetUsage]] = {}
    for use in health.usage:
        if use.asset not in stack.by_id:
            plugins.setdefault(use.name.partition(":")[0], []).append(use)
    for name, uses in plugins.items():
        if (cost := sum(use.characters for use in uses)) and not any(use.calls for use in uses):
            yield Finding(
                key=f"unused:plugin:{name}",
                kind="unused",
                title=f"Nothing of the plugin {name} was called",
                task=f"Disable {name}",
                evidence=_no_call(period, cost),
                remedy=f"Unless you need its hooks or servers, run claude plugin disable {name}.",
            )
    for use in health.usage:
        if use.asset in never and (asset := stack.by_id.get(use.asset)):
            needed = (
                f" {count(len(asset.dependents), 'asset refers', 'assets refer')} to it."
                if asset.dependents
                else ""
            )
            hide = "" if asset.kind == "agent" or needed else ", or set disable-model-invocation: true"
            yield Finding(
                key=f"unused:{use.asset}",
                kind="unused",
                title=f"{use.name} was never called",
                task=f"Retire {use.name}",
                evidence=_no_call(period, use.characters) + needed,
                remedy=f"If those were ordinary days, remove it{hide}.",
                assets=(use.asset,),
                file=use.asset,
            )


def _no_call(period: str, characters: int) -> str:
    return f"No call {period}. It adds {count(characters, 'character')} to every conversation."


def _count_is_minor(group: Group, health: Health, rules: Rules) -> bool:
    """A listing that is over asks for the same work. And a host may not list skills that lie too deep."""
    listed = {e.asset for found in health.listings for e in found.largest if is_within(e.asset, group.folder)}
    few = bool(listed) and not rules.band("registry", len(listed)).index
    return few or any(found.over for found in health.listings)


def over_budget(health: Health, rules: Rules, *, minor: bool) -> Iterator[Finding]:
    for group in health.groups:
        band = rules.band_named("registry", group.status)
        if band.index and _count_is_minor(group, health, rules) == minor:
            advice, (low, high) = rules.registry[group.status].advice, group.tokens
            yield Finding(
                key=f"budget:{group.folder}",
                kind="budget",
                title=f"{group.name} loads {count(group.listed, 'skill')} into every conversation",
                task=f"Load fewer skills in {group.name}",
                evidence=f"{band.label} ({band.span}): about {low:,} to {high:,} tokens.",
                remedy=f"{capitalized(advice)}." if advice else "",
                rules=(*(rule.key for rule in band.rules), "health.tokens_per_skill"),
            )
