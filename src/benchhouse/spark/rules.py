"""The functions and operators that Spark can be made to compute as DuckDB does, and how. All others are refused.

A rule is the kinds of the operands, the kind of the result (`=` for the operands' common kind, `1` for the first's),
and Spark's SQL. tests/scale/agreement.sql runs each on both engines.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence

from . import patterns
from .values import Refused, Value, common, described, text

Rule = tuple[str, str, str | Callable[..., str]]

_N, _I, _T, _B, _ANY = "[idf0]", "[i0]", "[t0]", "[b0]", "[idftbsy0]"
_X, _Y = "CAST({0} AS DOUBLE)", "CAST({1} AS DOUBLE)"
_SPACES = text(" \xa0\u1680\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B))))
_EPOCH = "CAST({0} AS TIMESTAMP)"
_DIGITS = r"\d+(_\d+)*"
_NUMBER = text(rf"^\s*[+-]?({_DIGITS}(\.({_DIGITS})?)?|\.{_DIGITS})([eE][+-]?{_DIGITS})?\s*\z")
_NOT_FINITE = text(r"(?i)^\s*[+-]?(inf|infinity|nan)\s*\z")
_HEXADECIMAL, _BINARY = text(r"(?i)^\s*0x[0-9a-f]+(_[0-9a-f]+)*\z"), text(r"(?i)^\s*0b[01]+(_[01]+)*\z")


def _divide(a: Value, b: Value) -> str:
    """Spark fails where DuckDB gives an infinity. The dividend, which can be deeply nested, is written once."""
    x, y = _X.format(a), _X.format(b)
    if (b.literal and float(b.literal)) or re.fullmatch(r"nullif\([^()]*, 0\)", b.sql):
        return f"({x} / {y})"
    return f"({x} * if({y} = 0, pow({y}, -1), 1D) / if({y} = 0, 1D, {y}))"


def _round(x: Value, places: Value | None = None) -> str:
    """Spark rounds the digits that it would print, and DuckDB the double's exact value: 1.005 is below the half.

    Where scaling lands on a half, Dekker's split of the double gives the error of that product, and so the side.
    """
    digits = (places.literal if places else "0") or ""
    if not digits.isdigit() or int(digits) > 11:
        raise Refused("round needs a constant number of places, from 0 to 11")
    if x.kind != "f" or digits == "0":
        return f"round({x}, {digits})"
    scale, high = f"1e{digits}", "(v * 134217729 - (v * 134217729 - v))"
    is_below = f"exists(array({x}), v -> (({high} * {scale} - v * {scale}) + (v - {high}) * {scale}) * v < 0)"
    scaled = f"({x} * {scale})"
    whole = f"if(abs({scaled}) % 1 = 0.5 AND {is_below}, {scaled} - {scaled} % 1, round({scaled}))"
    return f"if(abs({scaled}) < double('inf'), {whole} / {scale}, {x})"


def _substring(subject: Value, start: Value, length: Value | None = None) -> str:
    if not start.literal or int(start.literal) < 1 or (length and start.literal != "1" and not length.literal):
        raise Refused("the engines count a substring differently unless its start and length are positive constants")
    return f"substring({subject}, {start}{f', CAST({length} AS INT)' if length else ''})"


def _left(subject: Value, length: Value) -> str:
    return f"if({length} < 0, left({subject}, length({subject}) + {length}), left({subject}, {length}))"


def _like(subject: Value, pattern: Value, escape: Value | None = None) -> str:
    if escape:
        return f"({subject} LIKE {pattern} ESCAPE {escape})"
    return rf"({subject} LIKE replace({pattern}, '\\', '\\\\'))"


def _split(subject: Value, separator: Value) -> str:
    if not separator.literal or "\\" in separator.literal:
        raise Refused("string_split needs a constant separator")
    quoted = text(rf"\Q{separator.literal}\E")
    return f"split({subject}, {quoted})"


def _json_text(document: Value, key: Value) -> str:
    if not re.fullmatch(r"\w[\w .:/-]*", key.literal or ""):
        raise Refused(f"the JSON key {key} is not known to be looked up alike")
    path = text(f"$['{key.literal}']")
    return f"get_json_object({document}, {path})"


def _from_epoch(number: Value, scale: Value) -> str:
    """sqlglot reads both epoch_ms and make_timestamp as this."""
    if number.kind == "s":
        return f"CAST(round(unix_micros({_EPOCH.format(number)}) * 0.001) AS BIGINT)"
    unit = {"3": "millis", "6": "micros"}[scale.sql]
    return f"CAST(timestamp_{unit}({number}) AS TIMESTAMP_NTZ)"


def _truncate(time: Value, unit: Value) -> str:
    if unit.literal not in ("YEAR", "QUARTER", "MONTH", "WEEK", "DAY", "HOUR", "MINUTE", "SECOND"):
        raise Refused(f"date_trunc to {unit} is not known to behave alike")
    return f"CAST(date_trunc({unit}, {time}) AS TIMESTAMP_NTZ)"


def _series(first: Value, last: Value) -> str:
    return f"if({first} > {last}, array(), sequence(CAST({first} AS BIGINT), {last}))"


def _logarithm(function: str, x: str = _X) -> str:
    return (
        f"CASE WHEN {x} > 0 THEN {function}({x}) WHEN {x} = 0 THEN double('-inf') WHEN {x} < 0 THEN double('nan') END"
    )


def _to_base(base: Value, x: Value) -> str:
    if base.literal not in ("2", "10"):
        raise Refused("a logarithm's base must be 2 or 10")
    return _logarithm(f"log{base}").format(x)


def _whole(function: str) -> list[Rule]:
    """Spark's result is a BIGINT, which has no room for a large double."""
    return [
        ("[if]", "f", f"if(abs({_X}) < 1e18, CAST({function}({_X}) AS DOUBLE), {_X})"),
        ("d", "d", f"{function}({{0}})"),
    ]


def _comparison(operator: str) -> list[Rule]:
    return [(f"{_N}+|{_T}+|{_B}+|[sy0]+", "b", operator)]


_OPERATORS = {"EQ": "=", "NEQ": "<>", "LT": "<", "LTE": "<=", "GT": ">", "GTE": ">=", "NullSafeEQ": "<=>"}
_MOMENTS = {
    "Avg": "avg",
    "mean": "avg",
    "Stddev": "stddev_samp",
    "StddevSamp": "stddev_samp",
    "StddevPop": "stddev_pop",
    "Variance": "var_samp",
    "VariancePop": "var_pop",
}
_PAIRED = {"CovarPop": "covar_pop", "CovarSamp": "covar_samp", "RegrIntercept": "regr_intercept", "RegrR2": "regr_r2"}

# By the name of sqlglot's node, or of a function that it does not know. {all} is every operand.
SCALARS: dict[str, list[Rule]] = {
    **{node: _comparison(f"({{0}} {operator} {{1}})") for node, operator in _OPERATORS.items()},
    **{node: [(_N * 2, "=", f"({{0}} {sign} {{1}})")] for node, sign in {"Add": "+", "Sub": "-", "Mul": "*"}.items()},
    **{node: [(f"{_ANY}+", "=", f"{node.lower()}({{all}})")] for node in ("Coalesce", "Greatest", "Least")},
    **{node: [("[sy]", "i", f"{node.lower()}({{0}})")] for node in ("Year", "Month", "Day")},
    "NullSafeNEQ": _comparison("(NOT {0} <=> {1})"),
    "Between": _comparison("({0} BETWEEN {1} AND {2})"),
    "In": _comparison("({0} IN ({rest}))"),
    "Is": [(".0", "b", "({0} IS NULL)"), ("bb", "b", "({0} <=> {1})")],
    "And": [(_B * 2, "b", "({0} AND {1})")],
    "Or": [(_B * 2, "b", "({0} OR {1})")],
    "Not": [(_B, "b", "(NOT {0})")],
    "Nullif": [(f"{_N}+|{_T}+|{_B}+|s+", "1", "nullif({0}, {1})")],
    "Neg": [(_N, "=", "(- {0})")],
    "Abs": [(_N, "=", "abs({0})")],
    "Div": [(_N * 2, "f", _divide)],
    "IntDiv": [(_I * 2, "i", "({0} div {1})")],
    "Mod": [(_I * 2, "i", "({0} % {1})")],
    "Round": [(f"{_N}i?", "1", _round)],
    "Floor": _whole("floor"),
    "Ceil": _whole("ceil"),
    "Sign": [(_N, "i", f"CAST(nanvl(signum({_X}), 0D) AS TINYINT)")],
    "Sqrt": [(_N, "f", f"sqrt({_X})")],
    "Exp": [(_N, "f", f"exp({_X})")],
    "Pow": [(_N * 2, "f", f"if({_X} = 1 AND {_Y} IS NOT NULL, 1D, pow({_X}, {_Y}))")],
    "Ln": [(_N, "f", _logarithm("ln"))],
    "Log": [(_N, "f", _logarithm("log10")), ("i" + _N, "f", _to_base)],
    "IsNan": [(_N, "b", f"({_X} = double('nan'))")],
    "DPipe": [("[ti0]+", "t", "concat({all})")],
    "Concat": [("[ti0]+", "t", "concat_ws('', {all})")],
    "ConcatWs": [("t[ti0]+", "t", "concat_ws({all})")],
    "Length": [("t", "i", "length({0})")],
    # Java gives these two letters a form that depends on their neighbours.
    "Lower": [(_T, "t", "lower(translate({0}, 'İΣ', 'iσ'))")],
    "Trim": [(_T, "t", f"btrim({{0}}, {_SPACES})")],
    "Replace": [(_T * 3, "t", "replace({all})")],
    "Translate": [(_T * 3, "t", "translate({all})")],
    "Substring": [(f"{_T}ii?", "t", _substring)],
    "Left": [(_T + "i", "t", _left)],
    "StartsWith": [(_T * 2, "b", "startswith({all})")],
    "EndsWith": [(_T * 2, "b", "endswith({all})")],
    "Contains": [(_T * 2, "b", "contains({all})")],
    "Like": [(f"{_T}{_T}t?", "b", _like)],
    "Split": [("tt", "T", _split)],
    "RegexpLike": [(_T + "t", "b", patterns.matches)],
    "RegexpExtract": [(_T + "ti", "t", patterns.extract)],
    "RegexpReplace": [(_T + "ttt?", "t", patterns.replace)],
    "JSONExtractScalar": [("[tj]t", "t", _json_text)],
    "TimeToUnix": [("[sz]", "f", f"(unix_micros({_EPOCH}) / 1e6)")],
    "UnixToTime": [("ii", "s", _from_epoch), ("si", "i", _from_epoch)],
    "TimestampTrunc": [("st", "s", _truncate)],
    "CurrentTimestamp": [("", "z", "current_timestamp()")],
    "Array": [("t+", "T", "array({all})"), ("i+", "I", "array({all})")],
    "GenerateSeries": [("ii", "I", _series)],
    "ArrayContains": [("Tt|Ii", "b", "(array_position({0}, {1}) > 0)")],
    "list_position": [("Tt|Ii", "i", "nullif(array_position({0}, {1}), 0)")],
}

# All of these pass over NULLs, which is how a FILTER is carried. {over} is the window, if any.
AGGREGATES: dict[str, list[Rule]] = {
    **{node: [(_N, "f", f"{function}({_X}){{over}}")] for node, function in _MOMENTS.items()},
    **{node: [(_N * 2, "f", f"{function}({_X}, {_Y}){{over}}")] for node, function in _PAIRED.items()},
    **{node: [(_ANY, "1", f"{node.lower()}({{distinct}}{{0}}){{over}}")] for node in ("Min", "Max")},
    "Count": [(_ANY, "i", "count({distinct}{0}){over}")],
    "Sum": [(_N, "1", "sum({distinct}{0}){over}"), ("b", "i", "sum({distinct}CAST({0} AS INT)){over}")],
    "CountIf": [(_B, "i", "sum(CAST({0} AS INT)){over}")],
    "LogicalOr": [(_B, "b", "bool_or({0}){over}")],
    "LogicalAnd": [(_B, "b", "bool_and({0}){over}")],
    "BitwiseXorAgg": [("i", "i", "bit_xor({0}){over}")],
    "Median": [("[if]", "f", f"percentile({_X}, 0.5){{over}}")],
    "PercentileCont": [("[if][idf]", "f", f"percentile({_X}, {{1}}){{over}}")],
    "ArgMax": [(_ANY * 2, "1", "max_by({0}, if({0} IS NULL, NULL, {1})){over}")],
    "ArgMin": [(_ANY * 2, "1", "min_by({0}, if({0} IS NULL, NULL, {1})){over}")],
    "RegrSlope": [
        (
            _N * 2,
            "f",
            f"coalesce(regr_slope({_X}, {_Y}){{over}}, if(regr_count({_X}, {_Y}){{over}} > 0, double('nan'), NULL))",
        )
    ],
    "geomean": [(_N, "f", f"exp(avg({_logarithm('ln')}){{over}})")],
    # Only a struct that is built on the spot, since Spark would drop a NULL.
    "ArrayAgg": [("r", "R", "if(count({0}){over} > 0, collect_list({0}){over}, NULL)")],
}

WINDOW_FUNCTIONS: dict[str, list[Rule]] = {
    "RowNumber": [("", "i", "CAST(row_number(){over} AS BIGINT)")],
    "Rank": [("", "i", "CAST(rank(){over} AS BIGINT)")],
    "DenseRank": [("", "i", "CAST(dense_rank(){over} AS BIGINT)")],
    "Lag": [(f"{_ANY}i?", "1", "lag({all}){over}")],
    "Lead": [(f"{_ANY}i?", "1", "lead({all}){over}")],
    "FirstValue": [(_ANY, "1", "first_value({0}){over}")],
    "LastValue": [(_ANY, "1", "last_value({0}){over}")],
}


def apply(
    rules: Sequence[Rule], shown: str, operands: Sequence[Value], over: str = "", distinct: bool = False
) -> Value:
    kinds = "".join(each.kind for each in operands)
    for signature, result, form in rules:
        if not re.fullmatch(signature, kinds) or (distinct and "{distinct}" not in str(form)):
            continue
        listed = {"all": ", ".join(map(str, operands)), "rest": ", ".join(map(str, operands[1:]))}
        sql = (
            form(*operands)
            if callable(form)
            else form.format(*operands, **listed, over=over, distinct="DISTINCT " * distinct)
        )
        kind = common(operands).kind if result == "=" else kinds[0] if result == "1" else result
        return Value(sql, kind, fields=operands[0].fields if kind == "R" else None)
    raise Refused(
        f"{shown} is not known to give the same on Spark{f' for {described(kinds)}' if rules and kinds else ''}"
    )


def cast(value: Value, to: Value, is_try: bool) -> Value:
    """`to` is a type, as `values.typed` gives it."""
    function, x, pair = "try_cast" if is_try else "CAST", value.sql, value.kind + to.kind
    if pair in ("ti", "tf"):
        sql = f"try_cast({_parsed_integer(x) if pair == 'ti' else _parsed_double(x)} AS {to})"
        failure = f"if({x} IS NULL, NULL, raise_error(concat('not a number: ', {x})))"
        return Value(sql if is_try else f"coalesce({sql}, {failure})", to.kind)
    if pair in ("fi", "di"):  # Spark cuts off the fraction.
        x = f"rint({x})" if pair == "fi" else f"round({x})"
    elif pair in ("ts", "ty") and re.fullmatch(r"\d{4}-\d\d-\d\d( \d\d:\d\d(:\d\d)?)?", value.literal or ""):
        pass
    elif not re.fullmatch("0.|[ib][ifb]|[df]f|[id]d|[tiby]t|[sy][sy]", pair):
        raise Refused(f"a cast from {described(pair[0])} to {described(pair[1])} is not known to behave alike")
    return Value(f"{function}({x} AS {to})", to.kind)


def _parsed_integer(x: str) -> str:
    """DuckDB also reads 1.5, 1e3, 1_000 and 0x10 as integers."""
    bare = f"replace(btrim({x}, ' \\t\\n\\r'), '_', '')"
    return (
        f"CASE WHEN {x} RLIKE {_NUMBER} THEN round(try_cast({bare} AS DECIMAL(38, 18))) "
        f"WHEN {x} RLIKE {_HEXADECIMAL} THEN try_cast(conv(substring({bare}, 3), 16, 10) AS BIGINT) "
        f"WHEN {x} RLIKE {_BINARY} THEN try_cast(conv(substring({bare}, 3), 2, 10) AS BIGINT) END"
    )


def _parsed_double(x: str) -> str:
    """Java also reads 1d and 1f."""
    bare = f"regexp_replace({x}, '(?i)_|[+-](?=nan)', '')"
    return f"if({x} RLIKE {_NUMBER} OR {x} RLIKE {_NOT_FINITE}, {bare}, NULL)"
