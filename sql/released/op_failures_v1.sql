-- The Paddle cases that failed in the last round.
-- grain: run_id, path, line
SELECT
    run_id,                                              -- Run that it failed in.
    kind,                                                -- speed, accuracy, or unparsed for an unreadable result.
    title,                                               -- The case as the checker names it.
    op,                                                  -- Operator.
    TRY_CAST(params ->> 'config' AS INTEGER) AS config,  -- Number of the operator's configuration.
    params ->> 'direction' AS direction,                 -- forward or backward.
    path,                                                -- File that says so.
    line                                                 -- Line in that file.
FROM op_problems_v1
WHERE is_last AND kind NOT LIKE 'no%'
