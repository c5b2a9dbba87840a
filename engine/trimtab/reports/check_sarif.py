"""A check as a SARIF 2.1.0 log, which code scanning services and editors read."""

import os
from urllib.parse import quote

from trimtab.checks.results import CheckResult, Violation
from trimtab.reports.check_phrases import details_of, older_faults_line
from trimtab.reports.strict_json import to_json
from trimtab.words import one_line

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
# In a SARIF message, brackets make a link and braces a placeholder.
_AS_TEXT = str.maketrans({"[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})


def as_sarif(result: CheckResult, version: str) -> str:
    """One result for each violation, with its file counted from the top of the repository."""
    titles = {violation.rule: violation.title or violation.rule for violation in result.violations}
    rules = [{"id": rule, "shortDescription": _message(title)} for rule, title in titles.items()]
    notes = filter(None, (older_faults_line(result), *result.notes))
    notifications = [{"level": "note", "message": _message(one_line(note))} for note in notes]
    run = {
        "tool": {"driver": {"name": "Trimtab", "version": version, "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": [_result(found, list(titles), result.prefix) for found in result.violations],
        "properties": {"level": result.level, "summary": result.summary},
    }
    return to_json({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _result(violation: Violation, rules: list[str], prefix: str) -> dict[str, object]:
    location = {
        "artifactLocation": {"uri": quote(os.fsencode(prefix + violation.file)), "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": max(violation.line, 1)},
    }
    return {
        "ruleId": violation.rule,
        "ruleIndex": rules.index(violation.rule),
        "level": violation.severity,
        "message": _message("\n".join(details_of(violation))),
        "locations": [{"physicalLocation": location}],
        "properties": {"remedy": violation.remedy, "commit": violation.commit},
    }


def _message(text: str) -> dict[str, str]:
    return {"text": text.translate(_AS_TEXT)}
