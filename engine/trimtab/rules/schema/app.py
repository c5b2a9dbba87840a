"""Rules for stored work and for the app."""

from trimtab.rules.schema.base import Positive, PositiveCount, Section


class WorkspaceRules(Section, frozen=True, kw_only=True):
    max_file_bytes: PositiveCount
    lock_seconds: Positive
    undo_steps: PositiveCount
    follow_seconds: Positive
