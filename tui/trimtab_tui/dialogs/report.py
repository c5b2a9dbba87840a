"""Ask where to write a report, and write it."""

import os
from pathlib import Path

from trimtab.app_model.report import checked_output, report_on
from trimtab.errors import InputError
from trimtab_tui import tones
from trimtab_tui.dialogs.form import Field, Form, Values
from trimtab_tui.shell.part import Part


def ask_for_report(part: Part, review: str = "") -> None:
    """With the name of a review, the report has its minutes."""
    open_folder = part.shell.open_folder

    def checked(values: Values) -> Path:
        try:
            return checked_output(open_folder.state.root / os.path.expanduser(values["file"].strip()))  # noqa: PTH111
        except InputError as error:
            raise InputError(error.cause, place="file", remedy=error.remedy) from None

    def write(output: Path) -> None:
        root = open_folder.state.root
        shown = output.relative_to(root) if output.is_relative_to(root) else output
        part.perform(
            lambda progress: report_on(open_folder, output, review or None, progress),
            lambda _: part.say(f"The report is in {shown}", tones.GOOD),
            counting="Reporting",
        )

    hint = (
        "End it in .html for a page with charts, or in .md for a pull request. It goes in the opened folder."
    )
    name = f"review-{review}.html" if review else "report.html"
    title = "Write a report with the minutes" if review else "Write a report"
    part.ask(Form(title, [Field("file", "File", name, hint)], checked), write)
