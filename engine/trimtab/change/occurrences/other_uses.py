"""Signs that a name is also a package's, a program's or an address's."""

import posixpath
import re
from collections.abc import Iterable
from functools import cache

from trimtab.change.occurrences.files import fits
from trimtab.change.occurrences.hit import Hit
from trimtab.change.occurrences.subject import Subject
from trimtab.rules import Rules
from trimtab.stack.matches.wordlists import any_of

PACKAGE, PROGRAM, ADDRESS = "a package", "a program", "an address"

_VERSION = re.compile(r"(?:\[[\w,]+\])?(?:[=><~!]=|@[\^~v]?\d|@latest)|[\"']: *[\"'][\^~>]=?\d")
_IMPORT = re.compile(r"(?:(?:^|`)\s*(?:import|from) |(?:\bfrom |\brequire\(|\bimport\()[\"'])\Z")
_PROMPT = re.compile(r"(?:^\s*(?:[$>%] |-? *(?:run|entry): )?|&& |\|\| |\$\(|\bsudo )\Z")
_ARGUMENTS = re.compile(r" +(?:--?[a-z]|[a-z][\w-]*(?: +-|`| *$))")
_LISTED_IN = re.compile(r"[`*]* (?:to|in|from) `?([\w./-]*\w)")
_FENCE = re.compile(r"(?:```|~~~)[ \t]*(\w*)")


class OtherUses:
    def __init__(self, rules: Rules) -> None:
        self._rules, own = rules, rules.occurrences
        commands = any_of((*rules.scan.cues.installers, *own.package_verbs))
        self._installed = re.compile(rf"(?i:\b(?:{commands}))(?: +-[\w-]+)* +[`*\"']*\Z")
        self._among = re.compile(rf"\b(?:{any_of(rules.scan.cues.installers)})(?: +[\w@/.=<>\"'-]+)+ +\Z")
        self._shells = frozenset(own.shells)
        self.of = cache(self._use_of)

    def _use_of(self, hit: Hit) -> str:
        """What the hit itself names, if it is plainly one of these."""
        if hit.sigil == "/":
            return ADDRESS if self.is_route(hit) else ""
        if hit.sigil == "@" and hit.after.startswith("/"):
            return PACKAGE
        if hit.sigil or hit.namespace:
            return ""
        if self._is_package(hit):
            return PACKAGE
        return PROGRAM if self._is_program(hit) else ""

    def anywhere(self, subject: Subject, hits: Iterable[Hit], paths: Iterable[str]) -> str:
        """A use of the name for a package, a program or an address, anywhere in the repository."""
        own = self._rules.occurrences
        names = subject.names
        programs = [pattern.replace("{}", name) for pattern in own.program_files for name in names]
        near = (path for path in paths if any(name in path for name in names))
        if any(fits(path, programs) for path in near):
            return PROGRAM
        keys = self._rules.plans.argument_keys
        takes_arguments = any(key in old.front_matter.data for old in subject.olds for key in keys)
        for hit in hits:
            if hit.written not in names or not self._is_evidence(hit):
                continue
            if hit.address is not None:
                if hit.address.count("/") <= own.address_depth and not self._leads_to_assets(hit.address):
                    return ADDRESS
            elif use := self.of(hit):
                return use
            elif self.has_arguments(hit) and not takes_arguments:
                return PROGRAM
        return ""

    def _is_evidence(self, hit: Hit) -> bool:
        """A chance phrase in an old plan, in a test or beside a call must not put every hit in doubt."""
        in_tests = not set(hit.file.path.split("/")[:-1]).isdisjoint(self._rules.scan.test_folders)
        if hit.file.tells_of_past(hit.start) or (in_tests and hit.address is not None):
            return False
        if hit.sigil != "/" or hit.address is not None:
            return True
        said = (hit.previous, hit.following.lower())
        is_request = bool(hit.previous) and hit.previous.upper() in hit.before.split()[-2:]
        return (
            is_request
            or hit.after.startswith("?")
            or not set(said).isdisjoint(self._rules.occurrences.routes)
        )

    def _leads_to_assets(self, address: str) -> bool:
        return not set(address.split("/")).isdisjoint(self._rules.scan.asset_folders)

    def is_route(self, hit: Hit) -> bool:
        words = self._rules.scan.cues.addresses
        return hit.previous in words or hit.following.lower() in words or bool(re.match(r"\?\w+=", hit.after))

    def _is_package(self, hit: Hit) -> bool:
        own = self._rules.occurrences
        if hit.following.lower() in own.package_words or _VERSION.match(hit.after):
            return True
        if (listed := _LISTED_IN.match(hit.after)) and fits(listed[1], own.package_files):
            return True
        if hit.file.lists_packages and not hit.before.endswith("/"):
            return not hit.file.is_prose or not hit.before.strip()
        in_code = hit.in_code or hit.in_backticks
        return bool(
            self._installed.search(hit.before)
            or (in_code and (_IMPORT.search(hit.before) or self._among.search(hit.before)))
        )

    def _is_program(self, hit: Hit) -> bool:
        if hit.following.lower() in self._rules.occurrences.program_words:
            return True
        return bool(hit.in_code and _PROMPT.search(hit.before) and _ARGUMENTS.match(hit.after)) and (
            self._language(hit) in self._shells
        )

    @staticmethod
    def has_arguments(hit: Hit) -> bool:
        """Whether it begins a command in backticks, which may run a program or call an asset."""
        return hit.before.endswith("`") and hit.in_backticks and bool(_ARGUMENTS.match(hit.after))

    @staticmethod
    def _language(hit: Hit) -> str:
        if not hit.file.is_prose:
            return posixpath.splitext(hit.file.path)[1].lstrip(".") or "sh"
        bounds = hit.file.markup.code.bounds
        opening = max(bound for bound in bounds if bound <= hit.start)
        fence = _FENCE.match(hit.file.content, opening)
        return fence[1].lower() if fence else ""
