-- Each Paddle operator's failures in the last round, by kind.
-- grain: run_id, op, kind
WITH timed AS (
    SELECT run_id, op, count(*) AS cases FROM op_changes_v1 WHERE clock = 'gpu' GROUP BY run_id, op
),
failed AS (
    SELECT run_id, op, kind, count(*) AS cases FROM op_failures_v1 GROUP BY run_id, op, kind
)
SELECT
    f.run_id,                             -- Run that they failed in.
    f.op,                                 -- Operator.
    f.kind,                               -- speed, accuracy or unparsed.
    f.cases,                              -- Cases that failed.
    coalesce(t.cases, 0) AS timed_cases,  -- The operator's cases with a GPU line.
    CASE WHEN f.kind = 'speed' THEN CAST(f.cases AS DOUBLE) / nullif(t.cases, 0) * 100
        END AS failed_pct                 -- Speed failures among those; NULL for other kinds, or with none timed.
FROM failed AS f
LEFT JOIN timed AS t ON t.run_id = f.run_id AND t.op = f.op
