-- What a list of runs brings to a comparison: each result with its repeats, and each failure.
-- parameters: run_ids
-- grain: run_id, benchmark, params, series_id
WITH chosen AS (
    SELECT DISTINCT unnest(CAST(run_ids AS BIGINT[])) AS run_id
),
contents AS (
    SELECT DISTINCT run_id, reading_id, content_id FROM stored_run_readings JOIN chosen USING (run_id) WHERE counted
),
repeated AS (
    SELECT run_id, series_id, list(value) AS repeats FROM harness_repeats_v1 JOIN contents USING (content_id) GROUP BY ALL
),
summarised AS (
    SELECT run_id, series_id FROM stored_results JOIN chosen USING (run_id) WHERE basis <> 'repeats'
),
measured AS (
    SELECT * FROM repeated ANTI JOIN summarised USING (run_id, series_id)
    UNION ALL
    SELECT run_id, series_id, list(value) FROM execution_values_v1 JOIN chosen USING (run_id) GROUP BY ALL
),
outcomes AS (
    SELECT * FROM measured JOIN series_v1 USING (series_id)
    UNION ALL BY NAME
    SELECT * FROM run_failures_v1 JOIN chosen USING (run_id)
)
SELECT
    o.run_id,         -- The run.
    r.machine,        -- Its machine label.
    o.series_id,      -- The series; NULL for a failure.
    o.benchmark,      -- Name of the benchmark or model.
    o.params,         -- Settings, as a JSON object of text values.
    o.metric,         -- What was measured.
    o.unit,           -- Base unit of repeats.
    o.better,         -- lower, higher, or NULL if unknown or descriptive.
    o.threshold_pct,  -- Smallest change that matters, if bench.toml sets one.
    list_sort(o.repeats) AS repeats,  -- The independent values, smallest first.
    o.failure,        -- Why the benchmark failed.
    l.loss            -- What it lost, if it gave numbers but not for every request.
FROM outcomes AS o
JOIN runs_v1 AS r ON r.run_id = o.run_id
LEFT JOIN run_losses_v1 AS l ON l.run_id = o.run_id AND l.benchmark = o.benchmark AND l.params = o.params
