"""Keeping users' text as text wherever it is shown. HTML is escaped by the templates."""

import re

# Control characters, and the marks that reorder text on screen.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_CONTROL_IN_PAGE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
# An underscore inside a word is not emphasis, and names are full of them.
_MARKDOWN = re.compile(r"[\\`*\[\]|~$&<>]|(?<![^\W_])_|_(?![^\W_])|^[#+-](?=\s|#)")
_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
_FORMULA = re.compile(r"\s*[=@]|\s*[+-](?![\d.]*(?:[eE][+-]?\d+)?%?\Z)|[\t\r]")


def for_terminal(text: str) -> str:
    """One line, with control characters spelled out."""
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def for_page(text: str) -> str:
    """Many lines, with control characters other than tabs and line ends spelled out."""
    return _CONTROL_IN_PAGE.sub(lambda match: for_terminal(match[0]), text)


def for_markdown(text: str) -> str:
    return _MARKDOWN.sub(lambda match: _ENTITIES.get(match[0], "\\" + match[0]), for_terminal(text))


def for_spreadsheet(text: str) -> str:
    """A CSV cell that no spreadsheet runs as a formula, and no terminal as an escape sequence."""
    if not text.isprintable():
        text = "\n".join(map(for_terminal, text.split("\n")))
    return "'" + text if _FORMULA.match(text) else text
