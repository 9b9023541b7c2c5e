-- The medians of each series in a run and in its baseline, and the test between them. See baseline_changes.
-- Each step keeps run_id and run as keys, so that a filter on either reaches the samples.
-- grain: run_id, series_id
WITH sides AS (
    SELECT DISTINCT
        r.run_id, r.run, b.baseline, s.is_new, CASE WHEN s.is_new THEN b.run_id ELSE b.base_run_id END AS side_run_id
    FROM run_baselines_v1 AS b
    JOIN runs_v1 AS r ON r.run_id = b.run_id
    CROSS JOIN (SELECT false AS is_new UNION ALL SELECT true AS is_new) AS s
),
contents AS (
    SELECT DISTINCT s.*, r.reading_id, r.content_id
    FROM sides AS s
    JOIN stored_run_readings AS r ON r.run_id = s.side_run_id AND r.counted
),
repeats AS (
    SELECT c.run_id, c.run, c.baseline, c.is_new, c.side_run_id, r.series_id, r.value
    FROM harness_repeats_v1 AS r
    JOIN contents AS c ON c.content_id = r.content_id
    LEFT JOIN stored_results AS t ON t.run_id = c.side_run_id AND t.series_id = r.series_id AND t.basis <> 'repeats'
    WHERE t.run_id IS NULL
    UNION ALL
    SELECT s.*, r.series_id, r.value FROM execution_values_v1 AS r JOIN sides AS s ON s.side_run_id = r.run_id
),
ranked AS (
    SELECT *, rank() OVER by_value AS first_rank, count(*) OVER by_value AS last_rank
    FROM repeats
    WINDOW by_value AS (PARTITION BY run_id, series_id, run ORDER BY value)
),
scored AS (
    SELECT
        run_id,
        series_id,
        run,
        min(baseline) AS baseline,
        min(CASE WHEN NOT is_new THEN side_run_id END) AS base_run_id,
        median(CASE WHEN NOT is_new THEN value END) AS base,
        median(CASE WHEN is_new THEN value END) AS new,
        CAST(count_if(NOT is_new) AS BIGINT) AS n_base,
        CAST(count_if(is_new) AS BIGINT) AS n_new,
        rank_u_v1(is_new, first_rank, last_rank) AS u,
        rank_ties_v1(first_rank, last_rank) AS ties
    FROM ranked
    GROUP BY run_id, series_id, run
),
standardised AS (
    SELECT *, rank_z_v1(n_base, n_new, u, ties) AS z FROM scored
)
SELECT
    s.run_id,       -- The run.
    s.run,          -- Its name.
    s.baseline,     -- Name of its baseline, if that is pinned.
    s.series_id,    -- A series that it or its baseline measured.
    s.base_run_id,  -- The baseline's run that measured it, or one of them.
    s.base,         -- Median of the baseline's repeats.
    s.new,          -- Median of the run's.
    s.n_base,       -- Repeats in the baseline.
    s.n_new,        -- Repeats in the run.
    CASE WHEN z IS NOT NULL THEN coalesce(x.p_value, normal_p_v1(z)) END AS p_value  -- Two-sided Mann-Whitney p.
FROM standardised AS s
LEFT JOIN stored_exact_p AS x
    ON x.fewer = least(n_base, n_new) AND x.more = greatest(n_base, n_new) AND x.u = CASE WHEN ties = 0 THEN s.u END
