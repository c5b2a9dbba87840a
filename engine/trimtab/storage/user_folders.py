"""The user's own folders, which an account in a container may not have."""

from pathlib import Path
from typing import Literal


def user_folder(purpose: Literal["config", "state"]) -> Path | None:
    """Trimtab's folder for that purpose; None if the user has no home to hold it."""
    import platformdirs

    try:
        folder: Path = getattr(platformdirs, f"user_{purpose}_path")("trimtab", appauthor=False)
    except (RuntimeError, KeyError):
        return None
    # Without a home, the path begins with a literal ~, which would be made in the working folder.
    return folder if folder.is_absolute() else None
