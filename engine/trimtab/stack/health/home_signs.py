"""Tell a person's home folder from a repository. Every scan asks, so this loads no scanner."""

# ruff: noqa: PTH100, PTH110 - pathlib would follow a link, or raise in a closed folder

import os
from contextlib import suppress
from pathlib import Path

from trimtab.rules import Rules

CLAUDE, PLUGINS = ".claude", "plugins"
RECORD = f"{PLUGINS}/installed_plugins.json"


def is_home(folder: Path, rules: Rules) -> bool:
    """Whether it is the user's home folder or a host's folder there, or has the marks of one."""
    given = Path(os.path.abspath(folder))
    signs = [(host, sign) for host, names in rules.scan.home_signs.items() for sign in names]
    if any(os.path.exists(given / sign) for _, sign in signs):
        return True
    # A container's home folder may be a repository, with more assets than those in the hosts' folders.
    if os.path.exists(given / ".git") and given.name not in rules.scan.host_folders:
        return os.path.exists(given / CLAUDE / RECORD)
    with suppress(RuntimeError):  # some containers have no home folder
        above = given.parent if given.name in rules.scan.host_folders else given
        if os.path.realpath(above) == os.path.realpath(Path.home()):
            return any(os.path.exists(above / host) for host in rules.scan.host_folders)
    return any(os.path.exists(given / host / sign) for host, sign in signs)


def is_whole_home(folder: Path, rules: Rules) -> bool:
    """Whether it is a home folder itself, with all else that a person keeps there, and no host's folder."""
    given = Path(os.path.abspath(folder))
    holds_hosts = any(os.path.exists(given / host) for host in rules.scan.host_folders)
    return holds_hosts and given.name not in rules.scan.host_folders and is_home(given, rules)
