-- The benchmarks that failed in each run. A failure of a whole execution stands under the name of its file.
-- grain: run_id, benchmark, params
SELECT
    run_id,                                  -- The run.
    coalesce(benchmark, path) AS benchmark,  -- Name of the benchmark or model.
    params,                                  -- Settings, as JSON; NULL for a whole execution.
    min(message) AS failure                  -- Why it failed.
FROM problems_v1
WHERE severity = 'error' AND kind NOT IN ('damaged', 'unreadable') AND run_id IS NOT NULL
GROUP BY run_id, coalesce(benchmark, path), params
