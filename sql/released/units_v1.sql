-- How each printed unit converts to its base unit: value = raw_value * multiplier / divisor.
-- "Per operation" is dropped, rates become per second, and an unknown unit stays as it is.
-- grain: raw_unit
WITH known (spellings, base, multiplier, divisor) AS (
    VALUES
        ('ps picosecond picoseconds', 's', 1e0, 1e12),
        ('ns nsec nsecs nanos nanosec nanosecs nanosecond nanoseconds', 's', 1e0, 1e9),
        ('us µs μs usec usecs µsec μsec micros microsec microsecs microsecond microseconds', 's', 1e0, 1e6),
        ('ms msec msecs millis millisec millisecs millisecond milliseconds', 's', 1e0, 1e3),
        ('s sec secs second seconds cpu-sec cpu-seconds', 's', 1e0, 1e0),
        ('min mins minute minutes', 's', 6e1, 1e0),
        ('h hr hrs hour hours', 's', 36e2, 1e0),
        ('day days', 's', 864e2, 1e0),
        ('B byte bytes', 'B', 1e0, 1e0),
        ('kB KB kbyte kbytes kilobyte kilobytes', 'B', 1e3, 1e0),
        ('MB mbyte mbytes megabyte megabytes', 'B', 1e6, 1e0),
        ('cGB', 'B', 1e7, 1e0),
        ('GB gbyte gbytes gigabyte gigabytes', 'B', 1e9, 1e0),
        ('TB tbyte tbytes terabyte terabytes', 'B', 1e12, 1e0),
        ('PB petabyte petabytes', 'B', 1e15, 1e0),
        ('KiB kiB kibibytes', 'B', 1024e0, 1e0),
        ('MiB mebibytes', 'B', 1048576e0, 1e0),
        ('GiB gibibytes', 'B', 1073741824e0, 1e0),
        ('TiB tebibytes', 'B', 1099511627776e0, 1e0),
        ('PiB pebibytes', 'B', 1125899906842624e0, 1e0),
        ('pJ', 'J', 1e0, 1e12),
        ('nJ', 'J', 1e0, 1e9),
        ('uJ µJ μJ', 'J', 1e0, 1e6),
        ('mJ', 'J', 1e0, 1e3),
        ('J joule joules', 'J', 1e0, 1e0),
        ('kJ', 'J', 1e3, 1e0),
        ('MJ', 'J', 1e6, 1e0),
        ('mWh', 'J', 36e-1, 1e0),
        ('Wh', 'J', 36e2, 1e0),
        ('kWh', 'J', 36e5, 1e0),
        ('uW µW μW', 'W', 1e0, 1e6),
        ('mW', 'W', 1e0, 1e3),
        ('W watt watts', 'W', 1e0, 1e0),
        ('kW', 'W', 1e3, 1e0),
        ('% percent pct', '%', 1e0, 1e0),
        ('pflop pflops', 'flop', 1e15, 1e0)
),
-- These take a prefix. tps and ips keep their names: the t may be tokens or transactions, the i images or iterations.
countable (spellings, base, divisor) AS (
    VALUES
        ('1', '', 1e0),
        ('bit bits', 'B', 8e0),
        ('op ops operation operations it iter iters iteration iterations call calls', 'ops', 1e0),
        ('flop flops', 'flop', 1e0),
        ('tok toks token tokens', 'tok', 1e0),
        ('req reqs request requests', 'req', 1e0),
        ('elem elems element elements', 'elem', 1e0),
        ('item items', 'items', 1e0),
        ('sample samples', 'samples', 1e0),
        ('cycle cycles clk', 'cycles', 1e0),
        ('instruction instructions insn insns', 'instructions', 1e0),
        ('alloc allocs allocation allocations', 'allocs', 1e0),
        ('img imgs image images', 'images', 1e0),
        ('frame frames', 'frames', 1e0),
        ('query queries', 'queries', 1e0),
        ('inf infer infers inference inferences', 'inferences', 1e0),
        ('msg msgs message messages', 'messages', 1e0),
        ('pkt pkts packet packets', 'packets', 1e0),
        ('char chars character characters', 'chars', 1e0),
        ('txn txns transaction transactions', 'transactions', 1e0),
        ('row rows', 'rows', 1e0),
        ('record records', 'records', 1e0),
        ('event events', 'events', 1e0),
        ('line lines', 'lines', 1e0),
        ('step steps', 'steps', 1e0),
        ('Hz hz HZ', 'ops/s', 1e0),
        ('fps', 'frames/s', 1e0),
        ('qps', 'queries/s', 1e0),
        ('rps', 'req/s', 1e0),
        ('pps', 'packets/s', 1e0),
        ('IOPS IOps', 'io/s', 1e0),
        ('tps', 'tps', 1e0),
        ('tpm', 'tps', 6e1),
        ('ips', 'ips', 1e0)
),
prefixes (prefix, multiplier) AS (
    VALUES
        ('', 1e0), ('k', 1e3), ('K', 1e3), ('M', 1e6), ('G', 1e9), ('T', 1e12),
        ('Ki', 1024e0), ('Mi', 1048576e0), ('Gi', 1073741824e0), ('Ti', 1099511627776e0)
),
spellings AS (
    SELECT '' AS prefix, unnest(string_split(spellings, ' ')) AS word, base, multiplier, divisor FROM known
    UNION ALL
    SELECT prefix, unnest(string_split(spellings, ' ')) AS word, base, multiplier, divisor
    FROM countable CROSS JOIN prefixes
),
-- These mean something else, or nothing certain, outside a rate: Mb is often a megabyte, MS a millisecond and K a
-- kelvin. GOPS and GFLOPS are rates, and Gops and GFLOPs counts.
printed AS (
    SELECT DISTINCT
        raw_unit,
        CASE
            WHEN lower(raw_unit) = 't/s' THEN 'tok/s'
            WHEN raw_unit IN ('iops', 'kiops') THEN replace(raw_unit, 'iops', 'IOPS')
            WHEN raw_unit = 'cpb' THEN 'cycles/B'
            WHEN regexp_matches(raw_unit, '^[kKMGT]?b(/s|/sec|ps)$') THEN regexp_replace(raw_unit, 'b.*', 'bit/s')
            WHEN regexp_matches(raw_unit, '^([kKMGT]i?)?Bps$') THEN replace(raw_unit, 'ps', '/s')
            WHEN regexp_matches(raw_unit, '^([kKMGT]OPS|[kKMGTP]?(FLOPS|Flops)|[gt]flops)(/W)?$')
                THEN regexp_replace(translate(raw_unit, 'gt', 'GT'), '^\w+', '\0/s')
            WHEN regexp_matches(raw_unit, '^[kmgt]ib(/|$)')
                THEN regexp_replace(translate(left(raw_unit, 1), 'kmgt', 'KMGT') || substring(raw_unit, 2), 'b', 'B')
            WHEN raw_unit IN ('kS/s', 'MS/s', 'GS/s') THEN replace(raw_unit, 'S', 'samples')
            WHEN regexp_matches(raw_unit, '^[kKMG]/|^[KMGT]i(/|$)') THEN regexp_replace(raw_unit, '^\w+', '\01')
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
        trim(regexp_extract(spelled, '/([^/]*)', 1)) AS per,
        replace(regexp_extract(spelled, '/[^/]*(/.*)$', 1), '/GPU', '/gpu') AS rest
    FROM printed
),
-- Case matters in prefixes and symbols (MS is not ms, and Mib may be bits) and not in words.
looked_up AS (
    SELECT
        p.raw_unit,
        coalesce(a.base, p.amount)
            || CASE WHEN p.per = '' OR d.base = 'ops' THEN '' ELSE '/' || coalesce(d.base, p.per) END || p.rest AS unit,
        coalesce(a.multiplier, 1e0) * coalesce(d.divisor, 1e0) AS multiplier,
        coalesce(a.divisor, 1e0) * coalesce(d.multiplier, 1e0) AS divisor,
        p.tail <> '' AND a.base = 'B' AND p.per = '' AS is_any_size,
        lower(p.amount) AS counted
    FROM (SELECT *, coalesce(nullif(tail, ''), amount) AS name FROM parts) AS p
    LEFT JOIN spellings AS a ON lower(p.name) = lower(a.prefix) || lower(a.word)
        AND (p.name = a.prefix || a.word OR starts_with(p.name, a.prefix) AND regexp_matches(a.word, '^[a-z-]{3,}$'))
    LEFT JOIN spellings AS d ON lower(p.per) = lower(d.prefix) || lower(d.word)
        AND (p.per = d.prefix || d.word OR starts_with(p.per, d.prefix) AND regexp_matches(d.word, '^[a-z-]{3,}$'))
)
SELECT
    raw_unit,                  -- The unit as printed.
    nullif(unit, '') AS unit,  -- Base unit: s, B, J, a rate per second, or the printed unit.
    multiplier,                -- What a printed value is multiplied by.
    divisor,                   -- What it is then divided by.
    CASE
        WHEN is_any_size THEN NULL
        WHEN NOT regexp_matches(unit, '/(s|sec|second|J|cycles)(/|$)|^[ti]ps(/|$)')
            THEN CASE WHEN regexp_matches(unit, '^(s|B|J|allocs|cycles|instructions)(/|$)') THEN 'lower' END
        -- A rate of mishaps also rises when everything gets faster.
        WHEN regexp_matches(counted, 'err(or|s|$)|fail|fault|miss(e|$)|drop|retr(y|ie[sd]|ans)|time.?.?out|los[st]|reject')
            OR regexp_matches(counted, 'abort|refus|denied|cancel|discard|exception|conflict|collision|throttl|evict')
            THEN NULL
        WHEN NOT regexp_matches(unit, '^(s|J|allocs|cycles)/') THEN 'higher'
    END AS better              -- The direction that the unit alone implies, if any.
FROM looked_up
