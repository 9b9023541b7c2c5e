-- Paddle cases that failed in an earlier round and not in the last.
-- grain: run_id, title, direction
SELECT
    run_id,                               -- Run that retried it.
    title,                                -- The case as the checker names it.
    min(op) AS op,                        -- Operator.
    params ->> 'direction' AS direction,  -- forward or backward.
    count(*) AS failures,                 -- Times that it failed.
    min(line) AS line                     -- Line of the first failure.
FROM op_problems_v1
WHERE kind NOT LIKE 'no%'
GROUP BY run_id, title, params ->> 'direction'
HAVING NOT bool_or(is_last)
