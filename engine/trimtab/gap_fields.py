"""A gap's fields, stated once for the rules, tables, forms, panels and minutes.

A new field is a line in `ranking.board.Gap`, a row here, and its headings under `[tables.headings.fields]`.
Scores, their rationales, sizes and ranges belong to the board's columns, and have no row.
"""

from typing import Literal, NamedTuple

FieldKind = Literal["text", "flag", "list", "records"]
"""A flag is set by the words that `[tables.marks]` has under its name. In a cell, records are JSON."""


class GapField(NamedTuple):
    name: str
    """Its name in `Gap`, and so in stored files."""
    kind: FieldKind = "text"
    column: str = ""
    """Its key in `[tables.headings.fields]`, if a table's column of that name fills it."""
    hint: str = ""
    """What the gap's form says of it. A field with a hint is typed there, and a text one is searched."""
    requirable: bool = False
    """Whether `board.required_fields` may name it."""
    shown: Literal["", "fact", "prose"] = ""
    """Whether it has a labelled line in the detail panel, and in a comparison, where prose comes first."""
    from_anyone: bool = False
    """When people's tables merge, whether any of them may set it. Otherwise the first table decides."""
    edit_words: tuple[str, str] | None = None
    """How the minutes say that it was changed, and that it was emptied."""

    @property
    def label(self) -> str:
        return self.name.replace("_", " ").capitalize()

    def text(self, gap: object) -> str:
        """The gap's value as a form or a panel shows it."""
        value = getattr(gap, self.name)
        if self.kind == "flag":
            return "yes" if value else ""
        return ", ".join(value) if self.kind == "list" else str(value)

    def value(self, typed: str, separator: str = ",") -> str | bool | tuple[str, ...]:
        """The reverse of `text`."""
        if self.kind == "list":
            return tuple(filter(None, map(str.strip, typed.split(separator))))
        return typed == "yes" if self.kind == "flag" else typed


GAP_FIELDS = (
    GapField("id", requirable=True),
    GapField("title", hint="A few words. The rest can wait.", requirable=True),
    GapField(
        "description", column="description", hint="What is missing or wrong, and for whom.", requirable=True
    ),
    GapField("domain", column="domain", hint="The area that it belongs to.", requirable=True, shown="fact"),
    GapField(
        "source", column="source", hint="Who raised it, or where it was seen.", requirable=True, shown="fact"
    ),
    GapField(
        "evidence", column="evidence", hint="What shows that it is real.", requirable=True, shown="prose"
    ),
    GapField(
        "context",
        column="context",
        hint="Anything else that a newcomer to it should know.",
        requirable=True,
        shown="prose",
    ),
    GapField(
        "assets",
        "list",
        column="assets",
        hint="The skills or agents concerned, with commas.",
        requirable=True,
        shown="fact",
    ),
    # These two have no hint, since the form sets them together, as the gap's status.
    GapField("incomplete", "flag", column="status"),
    GapField("closed", column="closed", from_anyone=True),
    GapField("finding", column="finding"),
    GapField(
        "changes",
        "records",
        column="changes",
        edit_words=("a new intended change", "no intended change any more"),
    ),
    # The conditions of a pick, which are set on its screen.
    GapField("must", "flag", column="must", from_anyone=True, edit_words=("now a must", "no longer a must")),
    GapField("out", "flag", column="out", from_anyone=True, edit_words=("ruled out", "no longer ruled out")),
    GapField(
        "needs",
        "list",
        column="needs",
        from_anyone=True,
        edit_words=("a change in what it needs", "needs no other gap any more"),
    ),
    GapField(
        "one_of",
        "list",
        column="one_of",
        from_anyone=True,
        edit_words=("a new one-of group", "in no one-of group any more"),
    ),
)
COLUMN_FIELDS = {field.column: field for field in GAP_FIELDS if field.column}
FORM_FIELDS = tuple(field for field in GAP_FIELDS if field.hint)
SHOWN_FIELDS = tuple(field for field in GAP_FIELDS if field.shown)
SEARCHED_NAMES = ("id", *(field.name for field in FORM_FIELDS if field.kind == "text"))
REQUIRABLE_NAMES = tuple(field.name for field in GAP_FIELDS if field.requirable)
