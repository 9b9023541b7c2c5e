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
        ('uJ µJ μJ', 'J', 1e0, 1e6),
        ('mJ', 'J', 1e0, 1e3),
        ('J joule joules', 'J', 1e0, 1e0),
        ('kJ', 'J', 1e3, 1e0),
        ('mWh', 'J', 36e-1, 1e0),
        ('Wh', 'J', 36e2, 1e0),
        ('kWh', 'J', 36e5, 1e0),
        ('op ops operations it iter iters iteration iterations call', 'ops', 1e0, 1e0),
        ('tok toks token tokens', 'tok', 1e0, 1e0),
        ('req reqs request requests', 'req', 1e0, 1e0),
        ('elem', 'elem', 1e0, 1e0),
        ('Kelem', 'elem', 1e3, 1e0),
        ('Melem', 'elem', 1e6, 1e0),
        ('Gelem', 'elem', 1e9, 1e0)
),
printed AS (
    SELECT DISTINCT
        raw_unit,
        CASE lower(raw_unit)
            WHEN 'fps' THEN 'frames/s'
            WHEN 'qps' THEN 'queries/s'
            WHEN 'rps' THEN 'req/s'
            WHEN 'hz' THEN 'ops/s'
            WHEN 't/s' THEN 'tok/s'
            ELSE replace(raw_unit, ' per ', '/')
        END AS spelled
    FROM stored_fields
    WHERE raw_unit IS NOT NULL
),
parts AS (
    SELECT
        raw_unit,
        trim(regexp_extract(spelled, '^([^/]*)', 1)) AS amount,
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
        coalesce(a.divisor, 1e0) * coalesce(d.multiplier, 1e0) AS divisor
    FROM parts AS p
    LEFT JOIN known AS a ON list_contains(string_split(a.spellings, ' '), p.amount)
        OR length(p.amount) > 2 AND list_contains(string_split(a.spellings, ' '), lower(p.amount))
    LEFT JOIN known AS d ON list_contains(string_split(d.spellings, ' '), p.per)
        OR length(p.per) > 2 AND list_contains(string_split(d.spellings, ' '), lower(p.per))
)
SELECT
    raw_unit,                -- The unit as printed.
    amount || per AS unit,   -- Base unit: s, B, J, a rate per second, or the printed unit.
    multiplier,              -- What a printed value is multiplied by.
    divisor,                 -- What it is then divided by.
    CASE
        WHEN per = '/s' AND amount NOT IN ('s', 'J', 'allocs', 'errors', 'failures', 'faults') THEN 'higher'
        WHEN per <> '/s' AND amount IN ('s', 'B', 'J', 'allocs', 'cycles', 'instructions') THEN 'lower'
    END AS better            -- The direction that the unit alone implies, if any.
FROM looked_up
