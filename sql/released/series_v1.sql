-- What is measured, with the direction and threshold that bench.toml sets for it.
-- grain: series_id
WITH ruled AS (
    SELECT
        s.series_id,
        arg_max(r.better, r.position) FILTER (WHERE r.better IS NOT NULL) AS better,
        arg_max(r.threshold_pct, r.position) FILTER (WHERE r.threshold_pct IS NOT NULL) AS threshold_pct
    FROM stored_series AS s
    JOIN stored_rules AS r ON s.benchmark LIKE r.benchmark_like ESCAPE '!' AND s.metric LIKE r.metric_like ESCAPE '!'
    GROUP BY s.series_id
)
SELECT
    s.series_id,                                                -- Id of benchmark, params, metric and unit.
    s.benchmark,                                                -- Name of the benchmark or model.
    s.params,                                                   -- Settings, as a JSON object of text values.
    s.metric,                                                   -- What was measured.
    s.unit,                                                     -- Base unit; NULL for a bare number.
    nullif(coalesce(r.better, s.better), 'neither') AS better,  -- lower, higher, or NULL if unknown or descriptive.
    r.threshold_pct                                             -- Smallest change that matters, if bench.toml sets one.
FROM stored_series AS s
LEFT JOIN ruled AS r ON r.series_id = s.series_id
