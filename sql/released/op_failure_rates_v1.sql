-- How many Paddle cases and operators failed in the last round, for each kind of failure.
-- grain: run_id, kind
WITH timed AS (
    SELECT run_id, CAST(sum(cases) AS BIGINT) AS cases FROM op_change_buckets_v1 WHERE clock = 'gpu' GROUP BY run_id
),
failed AS (
    SELECT run_id, kind, count(*) AS cases, count(DISTINCT op) AS ops FROM op_failures_v1 GROUP BY run_id, kind
)
SELECT
    t.run_id,                        -- Run that they failed in.
    k.kind,                          -- speed, accuracy or unparsed.
    coalesce(f.cases, 0) AS cases,   -- Cases that failed.
    coalesce(f.ops, 0) AS ops,       -- Operators that those belong to.
    t.cases AS timed_cases,          -- Cases with a GPU line.
    CASE WHEN k.kind = 'speed' THEN CAST(coalesce(f.cases, 0) AS DOUBLE) / nullif(t.cases, 0) * 100
        END AS failed_pct            -- Speed failures among the timed cases; NULL for other kinds, or with none timed.
FROM timed AS t
CROSS JOIN (VALUES ('speed'), ('accuracy'), ('unparsed')) AS k (kind)
LEFT JOIN failed AS f ON f.run_id = t.run_id AND f.kind = k.kind
