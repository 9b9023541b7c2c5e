-- How much a pull request changed each Paddle case on each clock, in the last round that printed the case.
-- grain: run_id, reading_id, line
SELECT
    run_id,      -- Run that measured it.
    title,       -- The case as the checker names it.
    op,          -- Operator.
    config,      -- Number of the operator's configuration.
    direction,   -- forward or backward.
    parameters,  -- Inputs and attributes, one a line.
    clock,       -- gpu or total.
    round,       -- Round, from 0 for the first attempt.
    develop_ms,  -- Time of one iteration on develop; NULL if not measured.
    pr_ms,       -- The same with the pull request.
    change_pct,  -- The change as printed. Positive is slower.
    bucket,      -- See change_buckets.
    params,      -- The case's settings, as JSON.
    reading_id,  -- The job within its file.
    line         -- Line in that file.
FROM op_rounds_v1
WHERE is_last
