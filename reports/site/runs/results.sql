-- The results that each run's page shows: first those that changed against the baseline, then by name.
WITH named AS (
    SELECT series_id, row_number() OVER (ORDER BY benchmark, params, metric, series_id) AS place FROM series_v1
),
moved AS (
    SELECT run_id, series_id, list_position(['regressed', 'changed', 'improved'], verdict) AS urgency FROM compare_rows
),
shown AS (
    SELECT run_id, unnest(list_slice(min(coalesce(urgency, 4) * 1000000000000 + place, 2000), 1, shown)) AS rank
    FROM results_v1
    JOIN site_runs USING (run_id)
    JOIN named USING (series_id)
    LEFT JOIN moved USING (run_id, series_id)
    WHERE shown > 0
    GROUP BY run_id, shown
)
SELECT
    run_id, series_id, r.benchmark, r.params, r.metric, r.unit, r.value, r.min, r.max, r.n, r.basis,
    c.verdict, c.change_pct
FROM shown
JOIN named ON place = rank % 1000000000000
JOIN results_v1 AS r USING (run_id, series_id)
LEFT JOIN compare_rows AS c USING (run_id, series_id)
ORDER BY run_id, rank
