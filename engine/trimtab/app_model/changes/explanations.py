"""Why an entry stands where it does: its arithmetic, what it breaks, and the ways out."""

from trimtab.app_model.changes.shown import ChangeEntry, ShownChange
from trimtab.app_model.explanation import Explanation
from trimtab.change.score import rules_behind
from trimtab.checks.levels import rules_behind_severity
from trimtab.reports.check_phrases import by_remedy, heading_of, place_of
from trimtab.rules import Rule
from trimtab.words import capitalized, count


def explain_entry(entry: ChangeEntry, shown: ShownChange) -> Explanation:
    rules = shown.rules
    lines: list[str] = []
    applied: list[Rule] = []
    for change in entry.changes:
        scored = shown.diff.by_id[change.asset]
        lines += [
            f"{change.name} had {count(scored.score.dependents, 'dependent')} before the change, "
            f"and is in tier {change.tier}.",
            f"The change is {change.magnitude} ({rules.magnitudes[change.magnitude].meaning}), because:",
            *(f"  {reason}" for reason in change.reasons),
            f"Its impact is {change.arithmetic}.",
            f"So its gate is {change.gate}: {rules.gates[change.gate].meaning}.",
            "",
        ]
        read = rules.rule(f"check.reads.{scored.reading.differences[0].kind}")
        applied += [read, *rules_behind(scored.score, rules)]
    own_files = {change.file for change in entry.changes} - {fault.file for fault in entry.faults}
    for remedy, violations in by_remedy(entry.violations).items():
        for violation in violations:
            place = "" if violation.file in own_files else f"{place_of(violation)}: "
            lines += [
                f"{capitalized(violation.severity)}: {heading_of(violation)}",
                f"  {place}{violation.message}.",
            ]
            applied += rules_behind_severity(violation.rule, rules)
        if remedy:
            advice = dict.fromkeys(violation.advice for violation in violations)
            lines += ["", *advice, f"From a shell: {remedy}"]
        lines.append("")
    lines = lines[:-1] or ["No rule has anything to say about this."]
    return Explanation(entry.name, tuple(lines), tuple({rule.key: rule for rule in applied}.values()))
