"""Where others can install Trimtab from. It is on no package index, so its bare name is never an answer."""

import json
import re
from importlib import metadata
from typing import NamedTuple

from trimtab.errors import InputError

# No character that a shell, YAML or a workflow's expression would read.
_ADDRESS = re.compile(
    r"(?:git\+)?(?P<url>(?:https?|ssh|git|file)://[\w.@:%+~-]*/[\w./%+~-]+)@(?P<revision>\w[\w./+-]*)"
)
_SCP_FORM = re.compile(r"^([\w.-]+@[\w.-]+):(?!//)/?")
_SECRET = re.compile(r"^((?:git\+)?https?://)[^/]*@|(?<=://)([^/:@]*):[^/]*(?=@[^/]*/)")


class InstallSource(NamedTuple):
    url: str
    revision: str

    @property
    def requirement(self) -> str:
        return f"git+{self.url}@{self.revision}"


def given_source(text: str) -> InstallSource:
    address = _SCP_FORM.sub(r"ssh://\1/", f"file://{text}" if text.startswith("/") else text)
    found = _ADDRESS.fullmatch(address)
    if not found:
        remedy = (
            "Give the git URL of Trimtab, then @ and a tag or a commit: https://HOST/OWNER/trimtab@v1.0.0."
        )
        raise InputError("that is not a URL with a revision", place="--from", remedy=remedy)
    if _SECRET.search(address):
        remedy = "Leave it out, and give the CI job its access in another way."
        raise InputError("the URL holds a login, which would be committed", place="--from", remedy=remedy)
    return InstallSource(found["url"], found["revision"])


def installed_source() -> InstallSource | None:
    """The repository and commit that this copy came from, if other machines can reach it."""
    try:
        origin = json.loads(metadata.distribution("trimtab").read_text("direct_url.json") or "")
        url = _SECRET.sub(r"\1\2", origin["url"])
        source = given_source(f"{url}@{origin['vcs_info']['commit_id']}")
    except (metadata.PackageNotFoundError, ValueError, KeyError):
        return None
    return None if source.url.startswith("file:") else source
