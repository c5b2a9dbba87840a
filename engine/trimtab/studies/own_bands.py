"""A study's own bands on its output, and its own words for verdicts and ratings."""

from itertools import pairwise

from trimtab.errors import InputError
from trimtab.rules import Rules
from trimtab.rules.model import band_index
from trimtab.rules.schema.base import Band
from trimtab.studies.figures import tidy
from trimtab.studies.study import Study
from trimtab.words import suggestion


class OwnBands:
    """The bands of a study, lowest first."""

    def __init__(self, study: Study) -> None:
        bands = {}
        for name, band in study.bands.items():
            if band.start is not None and band.above is not None:
                raise InputError("it has both from and above", place=f"bands.{name}", remedy="Keep one.")
            bands[name] = Band(start=band.start, above=band.above, label=band.label or name)
        self._bands = dict(sorted(bands.items(), key=lambda item: _height(item[1])))
        for (low, below), (high, above) in pairwise(self._bands.items()):
            if _height(below) == _height(above):
                remedy = "Give each band but the lowest a from or an above of its own."
                raise InputError(f"it begins where {low} does", place=f"bands.{high}", remedy=remedy)
        lowest = next(iter(self._bands), None)
        if lowest is not None and self._bands[lowest].bound is not None:
            remedy = "Add a lowest band without from or above."
            raise InputError("no band holds the outputs below this", place=f"bands.{lowest}", remedy=remedy)
        self._labels = [band.label for band in self._bands.values()]
        self.bounds = [band.bound for band in self._bands.values() if band.bound is not None]

    def label(self, output: float | None) -> str | None:
        if output is None or not self._bands:
            return None
        return self._labels[band_index(self._bands, tidy(output))]


def _height(band: Band) -> tuple[float, bool]:
    return (float("-inf") if band.bound is None else band.bound, band.above is not None)


def check_labels(study: Study, rules: Rules) -> None:
    """Refuse a label for a word that no report uses."""
    own, ratings = rules.studies, rules.studies.ratings
    words = [own.unchanged.verdict, *own.verdicts, *rules.verdicts, ratings.alone, ratings.near, ratings.far]
    words += [own.unchanged.robustness, *(verdict.robustness for verdict in own.verdicts.values())]
    for word in study.labels:
        if word not in words:
            remedy = suggestion(word, dict.fromkeys(words))
            raise InputError("no verdict or rating has this name", place=f"labels.{word}", remedy=remedy)
