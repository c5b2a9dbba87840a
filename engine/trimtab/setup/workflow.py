"""The GitHub Actions job."""

import json
import re

from trimtab.errors import InputError
from trimtab.setup.source import InstallSource

FOLDER = ".github/workflows"
FILE = f"{FOLDER}/trimtab.yml"
PLACEHOLDER = "git+FILL-IN-THE-GIT-URL@FILL-IN-A-REVISION"

_CHECK = re.compile(r"^[^#\n]*\btrimtab check\b", re.MULTILINE)
_INSTALLED = re.compile(r'(?<=pipx install ")git\+[^"\n]*')
_JOB = """\
name: Trimtab
on: pull_request
permissions:
  contents: read
jobs:
  trimtab:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      # Trimtab is on no package index: whatever has its name there is someone else's.
      - name: Install Trimtab
        run: pipx install "{requirement}"
      - name: Check the agents, skills and prompts{folder}
        run: |
          base="origin/$GITHUB_BASE_REF"
          trimtab check --base "$base" --format markdown --fail-on never >> "$GITHUB_STEP_SUMMARY"
          trimtab check --base "$base" --format github
"""


def runs_check(text: str) -> bool:
    return bool(_CHECK.search(text))


def with_job(text: str, file: str, folder: str, source: InstallSource | None, *, given: bool) -> str:
    """The workflow for a stack in this folder of its repository. One that is there stays as the team has
    made it, but for a placeholder, or a source that was `given` anew."""
    if not text.strip():
        working = f"\n        working-directory: {json.dumps(folder, ensure_ascii=False)}" if folder else ""
        return _JOB.format(requirement=source.requirement if source else PLACEHOLDER, folder=working)
    if not runs_check(text):
        remedy = "Give that workflow another file name, and run this again."
        raise InputError("it is there already, and does not run trimtab check", file=file, remedy=remedy)
    if source is None:
        return text
    if given and len(_INSTALLED.findall(text)) == 1:
        return _INSTALLED.sub(source.requirement, text)
    return text.replace(PLACEHOLDER, source.requirement)
