"""Notes, decisions and approvals on whatever has focus, and the report of it all."""

from trimtab_tui.overlays.overlay import Overlay


class NoteKeys(Overlay):
    scopes = ("noting",)

    def why_not(self, action: str) -> str:
        return "Nothing has focus to approve." if action == "approve" and not self.shell.view.subject else ""

    def action_note(self, kind: str = "note") -> None:
        from trimtab_tui.overlays.note_dialogs import ask_for_remark  # loads the review records

        ask_for_remark(self, kind)

    def action_decide(self) -> None:
        self.action_note("decision")

    def action_approve(self) -> None:
        self.action_note("approval")

    def action_report(self) -> None:
        from trimtab_tui.dialogs.report import ask_for_report  # loads the report formats

        ask_for_report(self, review=self.shell.review_guide.review_name)

    def action_remarks(self) -> None:
        from trimtab_tui.overlays.note_dialogs import list_remarks

        list_remarks(self)
