"""What the tests of the site share."""

import csv
import io
from html.parser import HTMLParser

import benchhouse

HOSTILE = [
    "<script>alert(1)</script>",
    '"><img src=x onerror=alert(1)>',
    "a|b",
    "{{ 7 * 191 }}",
    "=1+1",
    "../x",
    "\x1b[31mred",
]


def history_csv(levels, days=20):
    """A plain table with one run a day. `levels` maps a benchmark to its value on day n, or None."""
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(["time", "benchmark", "value", "unit"])
    for day in range(days):
        for name, level in levels.items():
            if level(day) is not None:
                writer.writerow(
                    [f"{2025 + day // 336}-{day // 28 % 12 + 1:02}-{day % 28 + 1:02}", name, level(day), "ms"]
                )
    return out.getvalue()


def step(day):
    return 10 if day < 10 else 15


def render_site(house, out="site"):
    benchhouse.render_site(house.folder / out, db=house.db)
    return house.folder / out


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


class Page(HTMLParser):
    """A page's elements, text and table rows."""

    def __init__(self, source):
        super().__init__()
        self.elements, self.rows, self._parts, self._open = [], [], [], None
        self.feed(source if isinstance(source, str) else source.read_text("utf-8"))
        self.text = " ".join(" ".join(self._parts).split())

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))
        if tag == "tr":
            self.rows.append([])
        if tag in ("td", "th", "style", "script"):
            self._open = tag
        if tag in ("td", "th"):
            self.rows[-1].append("")

    def handle_endtag(self, tag):
        if tag == self._open:
            self._open = None

    def handle_data(self, data):
        if self._open not in ("style", "script"):
            self._parts.append(data)
        if self._open in ("td", "th"):
            self.rows[-1][-1] += data

    def all(self, tag, kind=None):
        return [
            attrs for name, attrs in self.elements if name == tag and kind in (None, *attrs.get("class", "").split())
        ]
