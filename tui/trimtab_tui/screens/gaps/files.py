"""The Gaps screen's dealings with files: other boards, the opened table, and export."""

from pathlib import Path

from trimtab.app_model.gaps import BOARDS
from trimtab.app_model.open_path import choose_board, take_table
from trimtab.app_model.state import slug
from trimtab.errors import InputError
from trimtab.words import count
from trimtab_tui import tones
from trimtab_tui.dialogs.choice import Choice, Option
from trimtab_tui.dialogs.form import Field, Form, Values
from trimtab_tui.shell.view import View


def ask_for_board(view: View) -> None:
    state, open_folder = view.state, view.shell.open_folder
    names = sorted({state.board_name, *state.names(BOARDS)})

    def about(name: str) -> str:
        board = state.board if name == state.board_name else state.get(BOARDS, name)
        return (
            "cannot be read" if name in state.damaged(BOARDS) or not board else count(len(board.gaps), "gap")
        )

    def chosen(name: str) -> None:
        if name:
            choose_board(open_folder, name)
        else:
            field = Field("name", "Name", hint="It becomes a file in .trimtab/boards with your first edit.")
            view.ask(Form("New board", [field], lambda values: slug(values["name"], names)), chosen)

    options = [*(Option(name, name, about(name)) for name in names), Option("", "A new board…")]
    view.ask(Choice("Boards", options, cursor=names.index(state.board_name)), chosen)


def preview_table(view: View) -> None:
    from trimtab_tui.screens.table_import import ImportPreview  # loads the table readers

    if table := view.state.table:
        preview = ImportPreview(table.path, table.options, view.state.rules)
        view.ask(preview, lambda answer: take_table(view.shell.open_folder, *answer))


def ask_for_export(view: View) -> None:
    from trimtab.api.export import WRITTEN_SUFFIXES, export_board  # loads the table readers

    def write(values: Values) -> str:
        state = view.state
        path = state.root / Path(values["file"]).expanduser()
        if path.exists():
            raise InputError(
                f"{values['file']} is already there", place="file", remedy="Choose another name."
            )
        export_board(state.board, path, state.rules)
        return values["file"]

    name = f"{slug(view.state.board.title or view.state.board_name)}-ranked.csv"
    field = Field("file", "File", name, f"End it in {WRITTEN_SUFFIXES}. It goes in the opened folder.")
    view.ask(
        Form("Export the board", [field], write), lambda file: view.say(f"Written to {file}", tones.GOOD)
    )
