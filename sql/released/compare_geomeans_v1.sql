-- Sums up a comparison by metric, over the series that both sides measured. compared is the name of a table with
-- the rows of compare_runs or compare_sides. As in benchstat, 0 to 0 is a ratio of 1, and any other pair with a
-- zero leaves its metric with no overall change.
-- parameters: compared
-- grain: metric, unit, better
WITH pairs AS (
    SELECT
        metric, unit, better, base, new,
        base IS NOT NULL AND new IS NOT NULL AS is_matched,
        CASE WHEN is_matched AND base > 0 THEN ln(base) END AS ln_base,
        CASE WHEN is_matched AND new > 0 THEN ln(new) END AS ln_new,
        CASE WHEN base = new THEN 0 ELSE ln_new - ln_base END AS ln_ratio
    FROM query_table(compared)
    WHERE metric IS NOT NULL
),
means AS (
    SELECT
        metric, unit, better,
        count(*) FILTER (WHERE is_matched) AS matched,
        count(*) FILTER (WHERE NOT is_matched) AS unmatched,
        CASE WHEN count(ln_base) = matched THEN exp(avg(ln_base)) END AS base,
        CASE WHEN count(ln_new) = matched THEN exp(avg(ln_new)) END AS new,
        CASE WHEN count(ln_ratio) = matched THEN exp(avg(ln_ratio)) END AS ratio
    FROM pairs
    GROUP BY metric, unit, better
)
SELECT
    metric,                                  -- What was measured.
    unit,                                    -- Base unit of base and new.
    better,                                  -- lower, higher, or NULL if unknown or descriptive.
    base,                                    -- Geometric mean of the base medians; NULL unless all are positive.
    new,                                     -- The same for the new side.
    pct_change_v1(1, ratio) AS change_pct,   -- The geometric mean of the ratios, as a change.
    speedup_v1(better, 1, ratio) AS speedup, -- Above 1 is better.
    matched,                                 -- Series that both sides measured.
    unmatched                                -- Series on one side only, which are left out.
FROM means
ORDER BY better IS NULL, matched DESC, metric, unit, better
