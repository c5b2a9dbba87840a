"""What the steps of a replaced text write."""

from collections.abc import Sequence

from trimtab.change.occurrences.files import is_risky
from trimtab.change.occurrences.model import Found, Leftover
from trimtab.change.plan.model import Step
from trimtab.change.plan.progress import Progress
from trimtab.change.rewrite.draft import EditDraft
from trimtab.change.rewrite.step_edits import VerifyChoices


class TextSteps:
    """Drafts the replacements in some assets. The plan's last session also takes those outside the assets."""

    def __init__(self, progress: Progress, steps: Sequence[Step], asked: VerifyChoices) -> None:
        self.draft = EditDraft(progress.stack, progress.tree)
        self.leftovers: list[Leftover] = []
        due = [found for step in steps for found in progress.texts_left(step.asset)]
        if progress.plan.sessions[-1].steps[-1] in steps:
            due += [*progress.texts_left(""), *self._asked_for(progress, asked)]
        for found in due:
            self.draft.splice(found.file, found.splices or ())
        self.rewritten = len(due)

    def _asked_for(self, progress: Progress, asked: VerifyChoices) -> list[Found]:
        """List the mentions, as VERIFY would, and give those that are to be rewritten."""
        chosen = []
        for found in progress.occurrences:
            if found.mention and not found.history:
                rewritten = asked.mentions or any(map(found.is_at, asked.places))
                chosen += [found] if rewritten else []
                self.leftovers.append(
                    Leftover(
                        file=found.file,
                        place=found.place,
                        certainty="mention",
                        quote=found.quote,
                        risky=not found.history and is_risky(found.file, progress.rules),
                        offered=True,
                        rewritten=rewritten,
                    )
                )
        return chosen
