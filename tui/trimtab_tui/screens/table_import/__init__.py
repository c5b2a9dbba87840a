"""The import preview, in which a person corrects the reader's guesses."""

from trimtab_tui.screens.table_import.preview import ImportPreview

__all__ = ["ImportPreview"]
