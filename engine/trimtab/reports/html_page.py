"""A report as one HTML page that holds its styles and charts, runs no script and asks for nothing."""

import re

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from trimtab.reports.document import Document
from trimtab.words import one_line

# A cell with a path or a sentence needs some width, and may break anywhere rather than widen its table.
_LONG = re.compile(r"\S{20}|.{40}")


def as_html(document: Document) -> str:
    environment = Environment(
        loader=PackageLoader("trimtab.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_shown,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["kind"] = lambda block: type(block).__name__
    environment.filters["percent"] = lambda share: f"{round(100 * share, 2):g}%"
    environment.tests["long"] = _LONG.search
    return environment.get_template("page.html").render(document=document)


def _shown(value: object) -> object:
    """Every value on its way into the page, before it is escaped."""
    if isinstance(value, float):
        return f"{round(value, 2):g}"
    return one_line(value) if isinstance(value, str) and not isinstance(value, Markup) else value
