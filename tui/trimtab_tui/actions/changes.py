"""The Changes screen's actions. `diff` is its older name, under which people have bound keys."""

from trimtab_tui.actions.model import Action, Scopes

SCOPES: Scopes = {
    "changes.read": (
        Action("read", ("space",), "read", "Mark it as read and go on, or take the mark away", True, True),
    ),
    "changes": (
        Action("note", ("n",), "note", "Write, edit or delete your note on this line", True, True),
        Action("approve", ("a",), "approve", "Approve this asset as it is now", footer=True, edits=True),
        Action("hold", ("x",), "hold", "Hold this asset: the check fails until that is lifted", True, True),
        Action("lift", ("X",), "lift", "Lift the holds on this asset", footer=True, edits=True),
        Action("summary", ("m",), "summary", "The summary for a pull request, to copy or save", footer=True),
        Action("commits", ("c",), "commits", "Read one commit, or the whole change", footer=True),
        Action("checked", ("v",), "checked", "Say that its callers need no edit", footer=True, edits=True),
        Action("next_commit", (".",), "next commit", "Read the next commit"),
        Action("previous_commit", (",",), "previous commit", "Read the previous commit"),
        Action(
            "open", ("enter", "right", "l"), "open", "Go into the diff, or see a caller's line in its file"
        ),
        Action("leave", ("left", "h"), "list", "Back to the list"),
        Action("scroll_down", ("J", "ctrl+d"), "scroll", "Scroll the diff down by half a page"),
        Action("scroll_up", ("K", "ctrl+u"), "scroll up", "Scroll the diff up by half a page"),
        Action("next_edit", ("}",), "next edit", "Go to the next changed lines"),
        Action("previous_edit", ("{",), "previous edit", "Go to the previous changed lines"),
        Action("next_file", (")",), "next file", "Go to the next file of this entry"),
        Action("previous_file", ("(",), "previous file", "Go to the previous file of this entry"),
        Action("whole_file", ("f",), "whole file", "Show whole files, or only what is near a change"),
        Action(
            "since_read", ("i",), "all or new", "Show all of the change, or what is new since you read it"
        ),
        Action("find", ("/",), "find", "Go to an asset by its name"),
    ),
    "diff": (
        Action("edit", ("e",), "edit", "Open this line in your editor", footer=True, edits=True),
        Action("explain", ("w",), "why", "Explain its gate, its findings and the ways out", footer=True),
        Action("record", ("A",), "record", "Record the change, drafted from the diff", True, True),
        Action("base", ("B",), "range", "Compare with another branch or commit", footer=True),
        Action("again", ("r",), "again", "Read the diff again"),
        Action("back", ("escape",), "back", "Back to the list, to the whole change, or to the plans"),
    ),
}
