"""Trimtab's folder in the user's cache. A hook or a rescan has no time to load platformdirs for it."""

import os
import sys


def cache_folder() -> str:
    """For a user without a home, it begins with a literal `~`."""
    chosen = os.environ.get("XDG_CACHE_HOME", "")
    usual = {"darwin": "~/Library/Caches", "win32": "~/AppData/Local"}.get(sys.platform, "~/.cache")
    return os.path.join(chosen if os.path.isabs(chosen) else os.path.expanduser(usual), "trimtab")
