-- Compares two sides, series by series and worst first. sides is the name of a table with the rows of
-- comparison_side and three more columns: comparison (any key), is_new and noise_pct. Rows pair by name, so
-- rewriting params pairs series that differ. threshold, a percentage, replaces the series' own unless it is NULL.
-- parameters: sides, threshold
-- grain: comparison, benchmark, params, metric, unit
WITH paired AS MATERIALIZED (
    SELECT
        -- Ordered, because DuckDB 1.1 works this out again for each use.
        row_number() OVER (ORDER BY comparison, benchmark, params, metric, unit) AS pair,
        comparison, benchmark, params, metric, unit,
        coalesce(min(series_id) FILTER (WHERE is_new), min(series_id)) AS series_id,
        coalesce(min(better) FILTER (WHERE is_new), min(better)) AS better,
        min(comparison_threshold_v1(threshold, threshold_pct)) AS threshold_pct,
        max(noise_pct) FILTER (WHERE NOT is_new) AS noise_pct,
        CASE WHEN bool_and(loss IS NULL) FILTER (WHERE NOT is_new) THEN min(loss) END AS new_loss,
        list_sort(flatten(list(repeats) FILTER (WHERE NOT is_new))) AS before,
        list_sort(flatten(list(repeats) FILTER (WHERE is_new))) AS after
    FROM query_table(sides)
    WHERE failure IS NULL
    GROUP BY comparison, benchmark, params, metric, unit
),
-- Sides that hold one and the same value throughout, as counts mostly do, need no ranking.
ranked AS (
    SELECT pair, is_new, rank() OVER by_value AS first_rank, count(*) OVER by_value AS last_rank
    FROM (
        SELECT pair, unnest(list_concat(before, after)) AS value,
            generate_subscripts(list_concat(before, after), 1) > len(before) AS is_new
        FROM paired
        WHERE before[1] < after[-1] OR after[1] < before[-1]
    )
    WINDOW by_value AS (PARTITION BY pair ORDER BY value)
),
scored AS (
    SELECT pair, rank_u_v1(is_new, first_rank, last_rank) AS u, rank_ties_v1(first_rank, last_rank) AS ties
    FROM ranked
    GROUP BY pair
),
summarised AS (
    SELECT
        *, list_median(before) AS base, list_median(after) AS new,
        coalesce(len(before), 0) AS n_base, coalesce(len(after), 0) AS n_new,
        rank_z_v1(n_base, n_new, coalesce(u, n_base * n_new / 2), ties) AS z
    FROM paired
    LEFT JOIN scored USING (pair)
),
tested AS (
    SELECT s.*, CASE WHEN z IS NOT NULL THEN coalesce(x.p_value, normal_p_v1(z)) END AS p_value
    FROM summarised AS s
    LEFT JOIN stored_exact_p AS x
        ON x.fewer = least(n_base, n_new) AND x.more = greatest(n_base, n_new) AND x.u = CASE WHEN ties = 0 THEN s.u END
),
failures AS (
    SELECT comparison, benchmark, params, min(failure) AS crash
    FROM query_table(sides)
    WHERE is_new AND failure IS NOT NULL
    GROUP BY comparison, benchmark, params
)
SELECT
    comparison,                                        -- The key that the rows of sides had.
    benchmark,                                         -- Name of the benchmark or model.
    params,                                            -- Settings, as a JSON object of text values.
    metric,                                            -- What was measured; NULL for a failure with no series.
    unit,                                              -- Base unit of the medians and their intervals.
    base,                                              -- Median of the base side's repeats.
    new,                                               -- Median of the new side's.
    pct_change_v1(base, new) AS change_pct,            -- Above 0 means that the number rose, for better or worse.
    p_value,                                           -- Two-sided Mann-Whitney p; NULL with under 4 repeats a side.
    coalesce(n_base, 0) AS n_base,                     -- Repeats on the base side.
    coalesce(n_new, 0) AS n_new,                       -- Repeats on the new side.
    comparison_verdict_v1(base, new, better, coalesce(crash, new_loss), p_value, noise_pct, threshold_pct)
        AS verdict,                                    -- regressed, improved, unchanged, changed, added, removed, failed.
    judged_by_v1(base, new, p_value, noise_pct) AS judged_by,  -- test, noise or threshold.
    better,                                            -- lower, higher, or NULL if unknown or descriptive.
    speedup_v1(better, base, new) AS speedup,          -- Above 1 is better.
    before[median_rank_v1(n_base)] AS base_low,        -- Start of the 95% interval of base; NULL under 6 repeats.
    before[-median_rank_v1(n_base)] AS base_high,      -- Its end.
    after[median_rank_v1(n_new)] AS new_low,           -- Start of the 95% interval of new.
    after[-median_rank_v1(n_new)] AS new_high,         -- Its end.
    greatest(base - base_low, base_high - base) / nullif(abs(base), 0) * 100 AS base_spread_pct,  -- Its wider half.
    greatest(new - new_low, new_high - new) / nullif(abs(new), 0) * 100 AS new_spread_pct,        -- The same for new.
    threshold_pct,                                     -- Smallest change that counted.
    CASE WHEN judged_by = 'noise' THEN noise_pct END AS noise_pct,  -- The run-to-run noise, where that judged it.
    series_id,                                         -- The new side's series, else the base's.
    coalesce(crash, new_loss) AS failure,              -- Why it failed; also if only the new side lost requests.
    fails_gate_v1(verdict, better) AS fails_gate       -- Whether it stops a merge.
FROM tested
FULL JOIN failures USING (comparison, benchmark, params)
ORDER BY
    comparison,
    verdict_order_v1(verdict),
    CASE WHEN verdict <> 'unchanged' THEN abs(new - base) / nullif(least(abs(base), abs(new)), 0) END DESC NULLS FIRST,
    benchmark, params, metric, unit
