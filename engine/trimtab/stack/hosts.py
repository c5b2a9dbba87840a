"""What the rules say of each host: the names that it brings, and the names that it refuses."""

import re
from collections.abc import Collection, Iterable, Iterator

from trimtab.rules.schema.stack import LoadRule, ScanRules
from trimtab.stack.formats import match_any
from trimtab.stack.model import Asset

_HOSTS_OWN = "*"


def is_built_in(name: str, kinds: Collection[str], hosts: Iterable[str], rules: ScanRules) -> bool:
    """Whether one of these hosts brings an asset of this name. With none that is known, any host counts."""
    known = [rules.hosts[host] for host in hosts if host in rules.hosts] or rules.hosts.values()
    for kind in kinds:
        listed = rules.built_in.get(kind, ())
        own = [host.built_in.get(kind, ()) for host in known] if _HOSTS_OWN in listed else []
        if any(name.lower() in names for names in (listed, *own)):
            return True
    return False


def host_label(host: str, rules: ScanRules) -> str:
    return rules.hosts[host].label if host in rules.hosts else host


def load_rules_for(paths: Iterable[str], rules: ScanRules) -> Iterator[tuple[LoadRule, str, str]]:
    """Each row of `scan.loading` that fits one of a file's paths, with that path and its project's folder."""
    for path in paths:
        for row in rules.loading.values():
            if match := match_any(row.paths, path):
                yield row, path, path[: match.start()]


def name_fault(name: str, row: LoadRule) -> str:
    """What the row has against a name, or nothing."""
    if row.name_pattern and not re.fullmatch(row.name_pattern, name):
        return f"its name must {row.name_must}"
    return ""


def name_refusal(name: str, asset: Asset, rules: ScanRules) -> str:
    """Why a host would not load the asset if it had this name, or nothing."""
    if name.partition(".")[0].rstrip().lower() in rules.device_names:
        return f"Windows can have no file or folder called {name}"
    for row, _, _ in load_rules_for((asset.id, *asset.links), rules):
        host = host_label(row.host, rules)
        if name.lower() in row.reserved:
            return f"{host} reserves the name {name}"
        if fault := name_fault(name, row):
            return f"{host} would skip it: {fault}"
        if not row.replaces_built_in and is_built_in(name, (asset.kind,), (row.host,), rules):
            return f"{host} has its own {asset.kind} called {name}, which keeps that name"
    return ""
