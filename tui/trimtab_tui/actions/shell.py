"""The actions of the shell and of the shared widgets and dialogs."""

from trimtab_tui.actions.model import Action, Scopes

_PAGING = (
    Action("page_up", ("pageup",), "page up", "One page up"),
    Action("page_down", ("pagedown",), "page down", "One page down"),
)
_SUSPEND = Action("suspend", ("ctrl+z",), "suspend", "Go to the shell; fg comes back")

SCOPES: Scopes = {
    "shell": (
        Action("undo", ("u",), "undo", "Undo the last edit", edits=True),
        Action("redo", ("U", "ctrl+r"), "redo", "Redo what was undone", edits=True),
        Action("enlarge", ("z",), "enlarge", "Give the focused panel the whole screen, or go back", True),
        Action("previous_screen", ("[",), "previous screen", "Go to the previous screen"),
        Action("next_screen", ("]",), "screens", "Go to the next screen", footer=True, shown="[ ]"),
        Action("next_panel", ("tab", "shift+tab"), "panel", "Move to the next panel"),
        Action("palette", (":",), "commands", "Find any command by name", footer=True),
        Action("help", ("?",), "help", "Help for what has focus", footer=True),
        Action("save", ("ctrl+s",), "save", "Save again, or elsewhere, after a save has failed"),
        Action("theme", (), "theme", "Switch between the dark and the light theme"),
        _SUSPEND,
        Action("quit", ("q", "ctrl+c", "ctrl+q"), "quit", "Quit; every edit is saved as it is made"),
    ),
    "list": (
        Action("up", ("up", "k"), "up", "Previous line"),
        Action("down", ("down", "j"), "down", "Next line"),
        *_PAGING,
        Action("first", ("home",), "first", "First line"),
        Action("last", ("end", "G"), "last", "Last line"),
    ),
    "dialog": (_SUSPEND, Action("interrupt", ("ctrl+c", "ctrl+q"), "close", "Close this")),
    "message": (Action("close", ("escape", "enter", "q", "?"), "close", "Close this", footer=True),),
    "error": (
        Action("copy", ("c",), "copy", "Copy this text", footer=True),
        Action("write", ("w",), "write to a file", "Write this text to a file", footer=True),
    ),
    "choice": (
        Action("choose", ("enter",), "choose", "Take this choice", footer=True),
        Action("close", ("escape",), "cancel", "Close without choosing", footer=True),
    ),
    "form": (
        Action("submit", ("enter",), "done", "Take what is filled in", footer=True),
        Action("next", ("tab", "down"), "next field", "Next field", footer=True),
        Action("previous", ("shift+tab", "up"), "previous field", "Previous field"),
        Action("close", ("escape",), "cancel", "Close without saving", footer=True),
    ),
    "form.choice": (
        Action("earlier", ("left", "h"), "previous choice", "Previous choice"),
        Action("later", ("right", "l", "space"), "choose", "Next choice", footer=True, shown="← →"),
    ),
    "form.lookup": (Action("look_up", ("right", "space"), "pick", "Pick from the list", footer=True),),
    "filter": (
        Action("keep", ("enter", "down", "up"), "keep", "Keep the filter", footer=True),
        Action("clear", ("escape",), "clear", "Clear the filter", footer=True),
    ),
}
