"""Find what a conclusion hangs on."""

import json
from collections.abc import Callable, Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from trimtab.api.inputs.board_files import is_stored, source_name
from trimtab.api.inputs.rules import Location, RulesArgument, home_of, rules_for
from trimtab.api.inputs.study_sources import Sources
from trimtab.api.inputs.tables import plain, record_table, table_kind
from trimtab.api.perturb import NEVER
from trimtab.errors import InputError
from trimtab.rules.schema.studies import Measure
from trimtab.storage.kinds import FOLDER, slug
from trimtab.storage.store import Store
from trimtab.storage.studies import RUNS, STUDIES
from trimtab.studies.figures import brief
from trimtab.studies.history import SavedRun, saved_run, updates
from trimtab.studies.method_names import in_method_names, is_study, study_record
from trimtab.studies.results import Assessment, EvidenceTable, ScenarioResult
from trimtab.studies.runner import run_study, subject_class, subject_names
from trimtab.studies.study import Study
from trimtab.tables.formats.sources import read_json_value
from trimtab.tables.options import TableOptions
from trimtab.toml_files import convert, parse_toml, read_bytes
from trimtab.words import suggestion

__all__ = [
    "Assessment",
    "EvidenceTable",
    "ScenarioResult",
    "Study",
    "assess",
    "brief",
    "meets_verdict",
    "subject_names",
]

# A study that does not name its subject shows it by one of these keys.
_TELLING_KEYS = {
    "board": "ranking",
    "trials": "meta-analysis",
    "change": "change",
    "baseline_ranking": "ranking",
}


def assess(
    study: Location | Mapping[str, Any] | Study,
    *,
    function: Callable[..., float] | None = None,
    subject: str | None = None,
    subgroups: Iterable[str] = (),
    outliers: Iterable[str] = (),
    measure: Measure | None = None,
    top: int | None = None,
    options: TableOptions | None = None,
    save: bool = False,
    rules: RulesArgument = None,
    progress: Callable[[int, int], None] | None = None,
) -> Assessment:
    """Run a sensitivity study, to find what a conclusion hangs on.

    Parameters
    ----------
    study
        A study in TOML or JSON (`-` is standard input), a board or its folder, a table of gaps or of trials,
        or a study's keys as a mapping. The keys may have the method's names, such as `baseline_input`.
    function
        Takes the place of a conclusion's formula, and is called with the inputs as keywords.
    subject
        `change`, `conclusion`, `meta-analysis` or `ranking`. Default: what the study shows itself to be.
    subgroups
        Columns by which to pool the trials as well.
    outliers
        Trials to treat as outliers, by name.
    measure
        Turn 2×2 counts into log risk ratios (`"rr"`) or log odds ratios (`"or"`).
    top
        How many gaps of a ranking will be picked.
    options
        How to read a table, where it does not say.
    save
        Keep this run in `.trimtab/runs/`, so that the next says what differs.
    rules
        `Rules` to use as they are, or a file to lay over those of the file's `.trimtab/`, else the working
        folder's.
    progress
        Called with the steps done and their total. It may raise `CancelledError` to stop.

    Returns
    -------
    Assessment
        The `stability_verdict`, the `dominant_drivers`, and each scenario's result.

    Raises
    ------
    InputError
        The study or its data cannot be used, an argument does not fit its subject, or `save` is asked of a
        study that is not a file.
    StorageError
        The run cannot be saved.
    """
    path = None if isinstance(study, Mapping | Study) else Path(study)
    home = home_of(path) if path else Path()
    in_force = rules_for(home, rules)
    root = home if home.is_dir() else home.parent
    sources = Sources(root, path.parent if path else root, in_force, options or TableOptions())
    flags = {"subgroups": list(subgroups), "outliers": list(outliers), "measure": measure, "top": top}
    given = None
    try:
        if subject is not None and subject not in subject_names():
            raise InputError(
                f"{subject} is not a subject", place="--subject", remedy=suggestion(subject, subject_names())
            )
        given = _given_keys(study, sources)
        declared, material = _declared(study, given, subject, sources)
        keys = subject_class(declared, function).keys
        declared = _with_flags(declared, flags, keys)
        if function is not None and "output" not in keys:
            raise InputError("only a conclusion takes a function", place="subject", remedy="Leave it out.")
        result = run_study(declared, function or material or sources.material(declared), in_force, progress)
    except InputError as error:
        in_method_names(error, given or {})
        error.file = error.file or source_name(path or "")
        raise
    result = replace(result, notes=(*sources.notes, *result.notes))
    if path is None or not path.exists():
        if save:
            raise InputError("only the run of a file can be saved", remedy="Write the study to a file first.")
        return result
    return _beside_last_run(result, Store(root, in_force), _run_name(path), save)


def _given_keys(study: Location | Mapping[str, Any] | Study, sources: Sources) -> dict[str, Any] | None:
    """The keys of a study that is a mapping, or a loose file. None for any other, and for a table."""
    if isinstance(study, Mapping | Study):
        return plain(dict(study)) if isinstance(study, Mapping) else None
    path, rules = Path(study), sources.rules
    if path.suffix.lower() == ".toml":
        table = parse_toml(read_bytes(path, most=rules.workspace.max_file_bytes), path)
        return None if "subject" not in table and {"criteria", "gaps"} & table.keys() else table
    value = None if path.is_dir() else read_json_value(path, sources.options, rules.tables)
    if not is_study(value):
        return None
    # A lone surrogate could not be saved or printed.
    keys: dict[str, Any] = json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))
    return keys


def _declared(
    study: Location | Mapping[str, Any] | Study,
    given: dict[str, Any] | None,
    subject: str | None,
    sources: Sources,
) -> tuple[Study, object]:
    """The study, and what its table holds if it is one or has one inside it."""
    if isinstance(study, Study):
        return with_subject(study, subject), None
    file = "" if isinstance(study, Mapping) else str(study)
    if given is None:
        return _of_table(Study(subject or ""), Path(file), sources)
    if "format" in given and file.lower().endswith(".toml"):
        return with_subject(STUDIES.decode(read_bytes(Path(file)), file), subject), None
    keys, table, notes = study_record(given)
    sources.notes += notes
    declared = convert(keys, Study, "")
    if table is None:
        return with_subject(declared, subject), None
    name = source_name(file) or "the study"
    source = sources.path(table) if isinstance(table, str) else record_table(table, name)
    return _of_table(with_subject(declared, subject) if subject else declared, source, sources)


def _of_table(study: Study, table: Location, sources: Sources) -> tuple[Study, object]:
    stored = isinstance(table, Path) and is_stored(table)
    if not study.subject:
        kind = "board" if stored else table_kind(table, options=sources.options, rules=sources.rules)
        study = replace(study, subject=_TELLING_KEYS[kind])
    for key, read in (("trials", sources.read_trials), ("board", sources.read_board)):
        if key in subject_class(study).keys:
            return study, read(table)
    remedy = "Give a study file, or leave out --subject."
    raise InputError(f"a table cannot be studied as a {study.subject}", place="--subject", remedy=remedy)


def with_subject(study: Study, subject: str | None = None) -> Study:
    if subject and study.subject and subject != study.subject:
        cause = f"it is a study of a {study.subject}, not of a {subject}"
        raise InputError(cause, place="subject", remedy="Leave out --subject.")
    shown = (name for key, name in _TELLING_KEYS.items() if getattr(study, key))
    return replace(study, subject=study.subject or subject or next(shown, "conclusion"))


def _with_flags(study: Study, flags: Mapping[str, object], keys: Collection[str]) -> Study:
    given = {key: value for key, value in flags.items() if value not in (None, [])}
    checked = convert(given, Study, "")
    for key in given:
        if key not in keys:
            cause = f"a study of a {study.subject} does not use it"
            raise InputError(cause, place=f"--{key.removesuffix('s')}", remedy="Leave it out.")
    return replace(study, **{key: getattr(checked, key) for key in given})


def _run_name(path: Path) -> str:
    """A stored study's own name. Any other file keeps its suffix, so that the two never share a run."""
    path = path.resolve()
    stored = path.suffix == ".toml" and path.parent.parts[-2:] == (FOLDER, STUDIES.folder)
    return (stored and STUDIES.name(f"{FOLDER}/{STUDIES.folder}/{path.name}")) or f"{slug(path.name)}.file"


def _beside_last_run(result: Assessment, store: Store, name: str, save: bool) -> Assessment:
    try:
        last = store.load(RUNS, name)
    except InputError as error:
        if save:
            raise
        return replace(result, notes=(*result.notes, f"The last run is left aside. {error}"))
    result = since(result, last)
    if save:
        store.update(RUNS, name, lambda _: saved_run(result))
        return replace(result, notes=(*result.notes, f"Saved this run as {RUNS.path(name)}."))
    return result


def since(result: Assessment, last: SavedRun | None) -> Assessment:
    """The result with what differs from the last saved run, if there is one."""
    if last is None:
        return result
    differences = tuple(updates(last, saved_run(result)))
    same = () if differences else ("Nothing differs from the last saved run.",)
    return replace(result, evidence_updates=differences, findings=(*result.findings, *same))


def meets_verdict(result: Assessment, verdict: str) -> bool:
    """Whether the result has this verdict or a worse one. Nothing meets `never`."""
    if verdict == NEVER:
        return False
    if verdict not in result.verdicts:
        remedy = suggestion(verdict, [*result.verdicts, NEVER])
        raise InputError(f"{verdict} is not a verdict", place="--fail-on", remedy=remedy)
    return result.verdicts.index(result.stability_verdict) >= result.verdicts.index(verdict)
