-- How each printed unit converts to its base unit: value = raw_value * multiplier / divisor.
-- "Per operation" is dropped, rates become per second, and an unknown unit stays as it is.
-- grain: raw_unit
WITH known (spellings, base, multiplier, divisor) AS (
    VALUES
        ('ps picosecond picoseconds', 's', 1e0, 1e12),
        ('ns nsec nanos nanosecond nanoseconds', 's', 1e0, 1e9),
        ('us µs μs usec usecs micros microsecond microseconds', 's', 1e0, 1e6),
        ('ms msec msecs millis millisecond milliseconds', 's', 1e0, 1e3),
        ('s sec secs second seconds', 's', 1e0, 1e0),
        ('min mins minute minutes', 's', 6e1, 1e0),
        ('h hr hour hours', 's', 36e2, 1e0),
        ('day days', 's', 864e2, 1e0),
        ('B byte bytes', 'B', 1e0, 1e0),
        ('kB KB kbytes kilobytes', 'B', 1e3, 1e0),
        ('MB mbytes megabytes', 'B', 1e6, 1e0),
        ('cGB', 'B', 1e7, 1e0),
        ('GB gbytes gigabytes', 'B', 1e9, 1e0),
        ('TB terabytes', 'B', 1e12, 1e0),
        ('KiB kiB', 'B', 1024e0, 1e0),
        ('MiB', 'B', 1048576e0, 1e0),
        ('GiB', 'B', 1073741824e0, 1e0),
        ('TiB', 'B', 1099511627776e0, 1e0),
        ('bit bits', 'B', 1e0, 8e0),
        ('kbit Kbit', 'B', 1e3, 8e0),
        ('Mbit', 'B', 1e6, 8e0),
        ('Gbit', 'B', 1e9, 8e0),
        ('uJ µJ μJ', 'J', 1e0, 1e6),
        ('mJ', 'J', 1e0, 1e3),
        ('J joule joules', 'J', 1e0, 1e0),
        ('kJ', 'J', 1e3, 1e0),
        ('mWh', 'J', 36e-1, 1e0),
        ('Wh', 'J', 36e2, 1e0),
        ('kWh', 'J', 36e5, 1e0),
        ('op ops operations it iter iters iteration iterations call', 'ops', 1e0, 1e0),
        ('kops Kops', 'ops', 1e3, 1e0),
        ('Mops', 'ops', 1e6, 1e0),
        ('tok toks token tokens', 'tok', 1e0, 1e0),
        ('req reqs request requests', 'req', 1e0, 1e0),
        ('elem', 'elem', 1e0, 1e0),
        ('Kelem', 'elem', 1e3, 1e0),
        ('Melem', 'elem', 1e6, 1e0),
        ('Gelem', 'elem', 1e9, 1e0),
        ('item items', 'items', 1e0, 1e0),
        ('kitems', 'items', 1e3, 1e0),
        ('Mitems', 'items', 1e6, 1e0),
        ('Gitems', 'items', 1e9, 1e0),
        ('Titems', 'items', 1e12, 1e0),
        ('Kiitems', 'items', 1024e0, 1e0),
        ('Miitems', 'items', 1048576e0, 1e0),
        ('Giitems', 'items', 1073741824e0, 1e0),
        ('Ki', '', 1024e0, 1e0),
        ('Mi', '', 1048576e0, 1e0),
        ('Gi', '', 1073741824e0, 1e0),
        ('Ti', '', 1099511627776e0, 1e0),
        ('sample samples', 'samples', 1e0, 1e0),
        ('ksamples', 'samples', 1e3, 1e0),
        ('Msamples', 'samples', 1e6, 1e0),
        ('Gsamples', 'samples', 1e9, 1e0),
        ('cycle cycles clk', 'cycles', 1e0, 1e0),
        ('instruction instructions insns', 'instructions', 1e0, 1e0),
        ('alloc allocs allocations', 'allocs', 1e0, 1e0)
),
-- These mean something else, or nothing certain, outside a rate: Mb is often a megabyte, and MS a millisecond.
printed AS (
    SELECT DISTINCT
        raw_unit,
        CASE
            WHEN lower(raw_unit) = 'fps' THEN 'frames/s'
            WHEN lower(raw_unit) = 'qps' THEN 'queries/s'
            WHEN lower(raw_unit) = 'rps' THEN 'req/s'
            WHEN lower(raw_unit) = 'hz' THEN 'ops/s'
            WHEN lower(raw_unit) = 't/s' THEN 'tok/s'
            WHEN raw_unit = 'cpb' THEN 'cycles/B'
            WHEN regexp_matches(raw_unit, '^[kKMG]?b(/s|ps)$') THEN regexp_extract(raw_unit, '^([kKMG]?)', 1) || 'bit/s'
            WHEN raw_unit IN ('kS/s', 'MS/s', 'GS/s') THEN left(raw_unit, 1) || 'samples/s'
            ELSE replace(replace(replace(raw_unit, ' per ', '/'), '-per-', '/'), '_per_', '/')
        END AS spelled
    FROM stored_fields
    WHERE raw_unit IS NOT NULL
),
-- Go's custom units say what they measure before a hyphen: p99-ns, user-sec/op, text-bytes.
parts AS (
    SELECT
        raw_unit,
        trim(regexp_extract(spelled, '^([^/]*)', 1)) AS amount,
        regexp_extract(replace(spelled, '-sec/op', '-secs'), '^[^/]+-([nuµm]s|secs|bytes|[kKMG]?i?B)(/|$)', 1) AS tail,
        trim(regexp_extract(spelled, '/(.*)$', 1)) AS per
    FROM printed
),
-- Case matters in symbols (MS is not ms) and not in words.
looked_up AS (
    SELECT
        p.raw_unit,
        coalesce(a.base, p.amount) AS amount,
        CASE WHEN p.per = '' OR d.base = 'ops' THEN '' ELSE '/' || coalesce(d.base, p.per) END AS per,
        coalesce(a.multiplier, 1e0) * coalesce(d.divisor, 1e0) AS multiplier,
        coalesce(a.divisor, 1e0) * coalesce(d.multiplier, 1e0) AS divisor,
        p.tail <> '' AND a.base = 'B' AND p.per = '' AS is_any_size
    FROM parts AS p
    LEFT JOIN known AS a ON list_contains(string_split(a.spellings, ' '), coalesce(nullif(p.tail, ''), p.amount))
        OR length(p.amount) > 2 AND list_contains(string_split(a.spellings, ' '), lower(p.amount))
    LEFT JOIN known AS d ON list_contains(string_split(d.spellings, ' '), p.per)
        OR length(p.per) > 2 AND list_contains(string_split(d.spellings, ' '), lower(p.per))
)
SELECT
    raw_unit,                           -- The unit as printed.
    nullif(amount || per, '') AS unit,  -- Base unit: s, B, J, a rate per second, or the printed unit.
    multiplier,                         -- What a printed value is multiplied by.
    divisor,                            -- What it is then divided by.
    CASE
        WHEN is_any_size THEN NULL
        WHEN regexp_matches(lower(amount), '(errs|errors|failures|faults|misses|drops|retries|timeouts)$') THEN NULL
        WHEN per IN ('/s', '/J', '/cycles') AND amount NOT IN ('s', 'J', 'allocs', 'cycles') THEN 'higher'
        WHEN per IN ('/s', '/J', '/cycles') THEN NULL
        WHEN amount IN ('s', 'B', 'J', 'allocs', 'cycles', 'instructions') THEN 'lower'
    END AS better                       -- The direction that the unit alone implies, if any.
FROM looked_up
