"""Small stacks on disk, and what the tests of plans ask about them."""

import os
import stat

from trimtab.api.apply import apply
from trimtab.api.approve import approve
from trimtab.api.plan import Proposal, plan
from trimtab.api.scan import scan

OLD, NEW = "fact-check", "claim-audit"


def skill_at(name, tree=".claude"):
    return f"{tree}/skills/{name}/SKILL.md"


def agent_at(name, tree=".claude"):
    return f"{tree}/agents/{name}.md"


def asset(name, body="", keys=""):
    return f"---\nname: {name}\ndescription: Use when needed.\n{keys}---\n\n{body}\n"


def using(*names):
    return "".join(f"Use the `{name}` skill.\n" for name in names)


def hub(dependents, name=OLD):
    """A skill, and that many agents that use it."""
    users = {agent_at(f"user-{n}"): asset(f"user-{n}", using(name)) for n in range(dependents)}
    return {skill_at(name): asset(name, "Check it."), **users}


def write(root, files):
    for path, content in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def read(root, path):
    return (root / path).read_bytes().decode()


def append(root, path, text):
    write(root, {path: read(root, path) + text})


def picture(root):
    """Every file, link and folder of the stack, with bytes and modes."""
    found = {}
    for folder, folders, files in os.walk(root):
        folders[:] = [name for name in folders if name not in (".trimtab", ".git")]
        for path in (root / folder / name for name in (*folders, *files)):
            content = str(path.readlink()) if path.is_symlink() else path.is_file() and path.read_bytes()
            found[path.relative_to(root).as_posix()] = content, stat.S_IMODE(path.lstat().st_mode)
    return found


def rename(old=OLD, new=NEW):
    return Proposal("rename", old, successors=(new,))


def saved(root, *proposals, **options):
    """A saved plan called `p`, approved if it has to be."""
    made = plan(proposals or [rename()], save="p", stack=root, **options)
    return approve("p", by="Ada", stack=root, **options) if made.needs_approval else made


def step(root, **options):
    return apply("p", write=True, stack=root, **options)


def finished(root, *proposals, **options):
    saved(root, *proposals)
    outcome = step(root, all=True, **options)
    assert (outcome.blocked, outcome.next_session) == (None, None)
    return outcome


def actions(status):
    return [[step.action for step in session.steps] for session in status.sessions]


def edges(root, renamed=None):
    ids = renamed or {}
    return {(ids.get(d, d), ids.get(a.id, a.id)) for a in scan(root).assets for d in a.dependents}
