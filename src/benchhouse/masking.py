"""Tells secrets from settings, in commands and in pairs of name and value."""

import re

# Ten times cheaper to rule out than to mask.
_HINT = re.compile(
    "key|secret|pass|token|bearer|authorization|credential|://|gh._|_pat_|glpat-|sk-|hf_|xox|akia"
    "|curl|mysql|mariadb|mongo|redis|memtier|sqlcmd|login"
)
_SECRET = (
    r"(?:api|access|secret|private|auth|license)[-_]?key|secret|passw(?:or)?d|passphrase|credentials?|authorization"
    r"|(?:hf|hub|auth|access|api|gh|gitlab|npm|private|session|refresh)[-_]?token"
)
_ENDS_SECRET = re.compile(rf"(?i)(?:{_SECRET})$")
_MAY_BE_SECRET = re.compile(rf"(?i){_SECRET}|[-_]key$")
_VARIABLE = re.compile(r"(?:TOKEN|_KEY|_PASS)$|^--token$")
_HONEST = re.compile(
    r"(?i)(?<![a-z])(?:(?:per|[be]os|pad|unk|sep|cls|mask|stop|start|end|first|last|next|special|image)[-_ ]?token"
    r"|(?:sort|cache|hash|join|group|index|shard|partition|primary|foreign|routing|public)[-_ ]?key)$"
)
# A short number or a switch, alone or before the rest of a benchmark's name.
_SETTING = re.compile(
    r"(?i)(?:-?\d{1,7}(?:\.\d+)?(?:[kmg]?i?b?|bits?|bytes)|true|false|none|null)(?:[])};]*$|[-/;](?:\d+$|\w+[=:]))"
)
_WORD = re.compile(r"[^\W\d]{1,12}[])};]*$")
_RANDOM = re.compile(r"(?=[A-Za-z]{0,15}\d)[A-Za-z\d]{16}")
_NAMED = re.compile(
    r"""(?ix) (?<![\w-]) (?: (bearer)\  | (--[\w-]++)\ (?!-)['"]?
        | ([\w-]++) ['"]? (?:=|:(?!:)\ ?) ['"]? (?:(?:bearer|basic|token)\ )? )"""
)
_VALUE = re.compile(r"""[^\s'",&]*""")
_JUDGED = 80  # Characters of a value. With no limit, `a=a=a=...` would take quadratic time.
_PATH_SETTING = re.compile(r"[^/]{1,15}(?:/|$)")
# Secrets that need no name: a password in a URL, and tokens with their issuer's prefix.
_UNNAMED = re.compile(
    r"""(?x) (://[^/\s:@]{0,64}:) [^/\s@]{1,256}(?=@)
    | \b (?: (gh[pousr]_|github_pat_) \w{16,} | (glpat-|xox[abps]-) [\w.-]{6,} | (hf_) [A-Za-z\d]{34,}
           | (sk-) (?:(?:proj|ant|or|svcacct|admin)-[\w-]{16,}|[A-Za-z\d]{16,}) | (AKIA) [A-Z\d]{16}\b )"""
)
_CURL_USER = re.compile(r"""(\s(?:-[A-Za-z]{0,4}u ?|--(?:proxy-)?user[ =])['"]?[^\s:]{0,64}:)(?!//)[^\s'"]+""")
# Programs that take a password after a one-letter option, which means something else to others.
_BEFORE = r"""\s (?:[^|;&\n]{0,300}?\s)?"""
_SHORT_OPTION = re.compile(
    rf"""(?x) \b ( (?:mysql|mariadb)[\w-]{{0,20}} {_BEFORE} -p
        | (?:(?:redis|valkey)-(?:cli|benchmark)|memtier_benchmark) {_BEFORE} -a\ +
        | (?:mongo[a-z]{{0,8}}|(?:docker|podman)\ login) {_BEFORE} -p\ +(?!-)
        | sqlcmd {_BEFORE} -P\ * | sshpass\ +-p\ * ) (?:'[^']*'|"[^"]*"|[^\s'"]+)"""
)


def is_secret(name: str, value: str) -> bool:
    """Hiding a setting merges the series that it tells apart, so the vaguer the name, the more the value must show."""
    if not _HINT.search(name.lower()) or _SETTING.match(value) or _HONEST.search(name):
        return False
    if _ENDS_SECRET.search(name) or _VARIABLE.search(name):
        return True
    if name.lower().endswith(("token", "bearer")):
        return not _WORD.match(value)
    return bool(_MAY_BE_SECRET.search(name) and _RANDOM.search(value))


def masked(text: str) -> str:
    """The text with `***` for each secret."""
    if not _HINT.search(text.lower()):
        return text
    pieces, kept_from = [], 0
    for named in _NAMED.finditer(text):
        start, end = named.span()
        value = _value(text, end, end + _JUDGED)
        is_in_path = text[start - 1 : start] == "/" and _PATH_SETTING.match(value)  # BenchmarkKDF/secret=long
        if start >= kept_from and value and not is_in_path and is_secret(named[named.lastindex or 0], value):
            pieces += [text[kept_from:end], "***"]
            kept_from = end + len(_value(text, end, len(text)))
    text = _UNNAMED.sub(lambda found: found[found.lastindex or 0] + "***", "".join(pieces) + text[kept_from:])
    text = _SHORT_OPTION.sub(r"\1***", text)
    return _CURL_USER.sub(r"\1***", text) if "curl" in text else text


def _value(text: str, start: int, end: int) -> str:
    return found[0] if (found := _VALUE.match(text, start, end)) else ""
