"""Each study's verdict and findings, with its tornado, forest plot, rank shares and maps."""

from collections import Counter
from collections.abc import Iterator, Mapping

from trimtab.ranking.phrases import shortened
from trimtab.reports.diagrams import holds_map
from trimtab.reports.document import (
    Aside,
    Block,
    Chapter,
    Chart,
    Figure,
    Folded,
    Heading,
    Points,
    Verdict,
    grade,
    listed,
    points,
    rest,
    table,
)
from trimtab.reports.tracks import Mark, Track, TrackScale
from trimtab.rules import Rules
from trimtab.studies.figures import brief
from trimtab.studies.results import Assessment, Forest, Interval, RankShares, Tornado
from trimtab.words import count, listing

_SEE = "trimtab assess --all"


def studies_chapter(studies: Mapping[str, Assessment], rules: Rules) -> Chapter:
    detailed, titled = (
        rules.reports.detailed,
        [(assessment.title or name, assessment) for name, assessment in studies.items()],
    )
    blocks = [block for title, assessment in titled[:detailed] for block in _study(title, assessment, rules)]
    if others := [
        (title, assessment.verdict_label, assessment.summary) for title, assessment in titled[detailed:]
    ]:
        blocks += [
            Heading("Other studies"),
            *listed(("Study", "Verdict", "Finding"), others, rules.reports.rows),
        ]
    if len(titled) == 1:
        return Chapter("Studies", tuple(blocks), _verdict(titled[0][1]).after(titled[0][1].warnings))
    verdicts = Counter(assessment.verdict_label for assessment in studies.values())
    title, frailest = max(titled, key=lambda named_result: named_result[1].fragility_index)
    answer = (
        f"{count(len(titled), 'study', 'studies')}: {listing([f'{n:,} {v}' for v, n in verdicts.items()])}."
    )
    if frailest.fragility_index:
        answer += f' The most fragile, at {frailest.fragility_shown} of 1, is "{title}"'
        answer += "" if title.endswith(("?", "!", ".")) else "."
    return Chapter("Studies", tuple(blocks), Verdict(answer))


def _verdict(study: Assessment) -> Verdict:
    return Verdict(study.summary, study.verdict_label, grade(study.stability_verdict, study.verdicts))


def _study(title: str, study: Assessment, rules: Rules) -> Iterator[Block]:
    most, charts = rules.reports.rows, study.charts
    yield Heading(title)
    yield from study.warnings
    yield _verdict(study)
    decided = [f"Decided: {decision}" for decision in study.decisions]
    updates = (
        [f"Since the saved run: {' '.join(study.evidence_updates[:most])}"] if study.evidence_updates else []
    )
    yield from points([*decided, *updates, *study.findings], most)
    if charts.forest:
        yield from _forest(charts.forest, most)
    if charts.tornado and charts.tornado.bars:
        yield from _tornado(charts.tornado, most)
    if maps := [holds_map for holds_map in charts.maps if any("-" in row for row in holds_map.cells)][
        : rules.reports.detailed
    ]:
        yield Heading("Where it fails", minor=True)
        legend = "The conclusion fails where it is hatched. The dot is the baseline."
        yield Figure(
            tuple(map(holds_map, maps)), legend, (Points(tuple(holds_map.sentence for holds_map in maps)),)
        )
    evidence = [block for shares in charts.rank_shares for block in _shares(shares, rules)]
    for evidence_table in study.tables:
        if evidence_table.rows:
            evidence += [
                Heading(evidence_table.title, minor=True),
                *listed(evidence_table.header, evidence_table.rows, most, evidence_table.align, see=_SEE),
            ]
    if changing := [(s.scenario_id, s.evidence) for s in study.scenario_results if s.conclusion_changed]:
        evidence.append(Heading("Scenarios that change the conclusion", minor=True))
        evidence += listed(("Scenario", "What happens"), changing, most, see=_SEE)
    if evidence:
        yield Folded(f"The evidence from {count(len(study.scenario_results), 'scenario')}", tuple(evidence))
    fragility = f"Fragility {study.fragility_shown} (0 robust, 1 fragile; not a probability)"
    yield Aside(" ".join((f"{fragility}: {study.fragility_reason}.", *study.uncertainties[:most])))


def _tornado(chart: Tornado, most: int) -> Iterator[Block]:
    bars = chart.bars[:most]
    outputs = [end.output for bar in bars for end in (bar.low, bar.high)]
    scale = TrackScale([chart.baseline, *chart.thresholds, *outputs])
    baseline = scale(chart.baseline)
    rules = (*(Mark("rule", scale(at), alarm=True) for at in chart.thresholds), Mark("rule", baseline))
    tracks = list[Track]()
    for bar in bars:
        sides = [
            (*sorted((baseline, scale(end.output))), end.conclusion_changed) for end in (bar.low, bar.high)
        ]
        # The longer side is drawn first, since both may lie on one side of the baseline.
        sides.sort(key=lambda side: side[0] - side[1])
        tracks.append((*(Mark("bar", low, high, bool(alarm)) for low, high, alarm in sides), *rules))
    rows = [
        (
            bar.label,
            brief(bar.low.output),
            brief(bar.high.output),
            "changes" if bar.conclusion_changed else "holds",
        )
        for bar in bars
    ]
    yield Heading("Tornado: what moves the result most", minor=True)
    yield chart.sentence
    header = ("What moves", "Lowest", "Highest", "Conclusion")
    yield Chart(
        table(header, rows, "<>>"), tuple(tracks), 3, scale.axis(brief, chart.baseline, *chart.thresholds)
    )
    turns = (
        f" The conclusion turns at {listing([*map(brief, chart.thresholds)])} (dashed)."
        if chart.thresholds
        else ""
    )
    yield Aside(
        f"Bars start at the baseline, {brief(chart.baseline)}. A hatched one changes the conclusion.{turns}"
    )
    yield from rest(len(chart.bars), most, "axis", "axes", see=_SEE)


def _forest(chart: Forest, most: int) -> Iterator[Block]:
    # Of many trials, those that matter are shown, in the table's order.
    telling = sorted(chart.rows, key=lambda row: (not row.conclusion_changed, not row.outlier, -row.weight))
    kept = set(map(id, telling[:most]))
    trials = [row for row in chart.rows if id(row) in kept]
    intervals = [*(row.own for row in trials), chart.pooled]
    scale = TrackScale([0, *(end for interval in intervals for end in (interval.low, interval.high))])

    def track(interval: Interval, middle: Mark) -> Track:
        return Mark("rule", scale(0)), Mark("span", scale(interval.low), scale(interval.high)), middle

    def text(interval: Interval) -> str:
        return f"{brief(interval.estimate)} [{brief(interval.low)}, {brief(interval.high)}]"

    rows = [
        (
            shortened(row.name) + (" (outlier)" if row.outlier else ""),
            text(row.own),
            brief(row.without.estimate),
            "changes" if row.conclusion_changed else "holds",
        )
        for row in trials
    ]
    tracks = [
        track(row.own, Mark("dot", scale(row.own.estimate), alarm=row.conclusion_changed)) for row in trials
    ]
    yield Heading("Forest plot: each trial and the pooled effect", minor=True)
    yield chart.sentence
    yield Chart(
        table(
            ("Trial", "Effect", "Pooled without it", "Conclusion"),
            [*rows, ("Pooled", text(chart.pooled), "", "")],
            "<>>",
        ),
        (*tracks, track(chart.pooled, Mark("diamond", scale(chart.pooled.estimate)))),
        2,
        scale.axis(brief, 0),
    )
    yield Aside(
        "The upright line is no effect. Leaving out a trial with a hollow dot changes the conclusion."
    )
    yield from rest(len(chart.rows), most, "trial", see=_SEE)


def _shares(chart: RankShares, rules: Rules) -> Iterator[Block]:
    shown = [row for row in chart.rows if row.shortlisted][: rules.reports.rows]
    rows = [(shortened(row.name), f"{row.shares[0]:.0%}", f"{row.shortlisted:.0%}") for row in shown]
    tracks = tuple((Mark("bar", 0, row.shortlisted), Mark("span", 0, row.shares[0])) for row in shown)
    error = max((error for row in chart.rows for error in row.standard_errors), default=0)
    yield Heading("Rank shares", minor=True)
    yield chart.sentence
    axis = TrackScale((0, 1)).axis("{:.0%}".format, 0.5)
    yield Chart(table(("Gap", "First", f"In the top {chart.top:,}"), rows, "<>>"), tracks, 3, axis)
    yield Aside(
        f"{count(chart.draws, 'draw')}, seed {chart.seed}; standard error at most {100 * error:.1f} points."
    )
