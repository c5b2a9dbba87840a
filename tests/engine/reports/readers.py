"""A report as a browser, or a Markdown renderer and a browser, would see it."""

from html.parser import HTMLParser

from markdown_it import MarkdownIt


class Page(HTMLParser):
    def __init__(self, text, format="html"):
        super().__init__()
        self.elements, self.rows, self.headings, self.text = [], [], [], ""
        self._begun = {}
        if format == "markdown":
            text = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text)
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))
        self._begun[tag] = len(self.text)
        if tag == "tr":
            self.rows.append([])

    def handle_endtag(self, tag):
        content = self.text[self._begun.get(tag, 0) :].strip()
        # A chart's track is a drawing, in either form.
        if tag in ("td", "th") and content and not content.startswith("▕"):
            self.rows[-1].append(content)
        elif tag in ("h1", "h2", "h3", "h4"):
            self.headings.append(content)
        elif tag == "style":
            self.text = self.text[: self._begun[tag]]

    def handle_data(self, data):
        self.text += data

    @property
    def tags(self):
        return {tag for tag, _ in self.elements}

    def styled(self, style):
        """The attributes of the elements with exactly these classes."""
        return [attrs for _, attrs in self.elements if (attrs.get("class") or "").strip() == style]


def seen(report):
    return Page(report.text, report.format)
