"""An asset's name where there is little room."""


def short_name(name: str) -> str:
    """Of a path, the file or a skill's folder; and that without an ending like `.agent.md`."""
    *folders, file = name.split("/")
    if folders and file.upper() == "SKILL.MD":
        return folders[-1]
    return without_ending(file)


def without_ending(name: str) -> str:
    """`.instructions.md` and its like say only the kind."""
    stem, *endings = name.rsplit(".", 2)
    return stem if stem and len(endings) == 2 and endings[0].isalpha() and endings[1] == "md" else name
