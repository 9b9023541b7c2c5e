-- The benchmarks that gave numbers in a run but lost some requests. Such numbers cover only what succeeded.
-- grain: run_id, benchmark, params
SELECT
    run_id,               -- The run.
    benchmark,            -- Name of the benchmark or model.
    params,               -- Settings, as JSON.
    min(message) AS loss  -- What was lost.
FROM problems_v1
WHERE kind = 'failed_requests'
GROUP BY run_id, benchmark, params
