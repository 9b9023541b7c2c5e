-- The benchmarks that failed in each run. A failure of a whole execution stands under the name of its file.
-- grain: run_id, benchmark, params
SELECT
    run_id,                                  -- The run.
    coalesce(benchmark, path) AS benchmark,  -- Name of the benchmark or model.
    coalesce(params, '{}') AS params,        -- Settings, as a JSON object of text values.
    min(message) AS failure                  -- Why it failed.
FROM problems_v1
WHERE severity = 'error' AND kind NOT IN ('damaged', 'unreadable') AND run_id IS NOT NULL
GROUP BY run_id, coalesce(benchmark, path), coalesce(params, '{}')
