"""The errors that Trimtab raises on purpose. Each says where, why, and the way out."""

from os import PathLike


class TrimtabError(Exception):
    """Something a person can put right. It reads `file, place: cause. Remedy.`

    Attributes
    ----------
    cause
        What is wrong.
    file
        The file that it is about, or empty.
    place
        The line, cell, key or argument, or empty.
    remedy
        The way out, or empty.
    """

    def __init__(
        self, cause: str, *, file: str | PathLike[str] | None = None, place: str = "", remedy: str = ""
    ) -> None:
        super().__init__(cause)
        self.cause = cause
        self.file = "" if file is None else str(file)
        self.place = place
        self.remedy = remedy

    def __str__(self) -> str:
        where = ", ".join(part for part in (self.file, self.place) if part)
        cause = self.cause if self.cause.endswith((".", "?", "!")) else f"{self.cause}."
        return " ".join(part for part in (where and f"{where}:", cause, self.remedy) if part)


class InputError(TrimtabError, ValueError):
    """A file, an argument or a typed value cannot be used."""


class RulesError(InputError):
    """A rules file cannot be used."""


class StorageError(TrimtabError):
    """Work could not be written. What was on disk is unchanged."""


class CancelledError(TrimtabError):
    """Raised by a progress callback to stop a long computation."""

    def __init__(self, cause: str = "Cancelled") -> None:
        super().__init__(cause)
