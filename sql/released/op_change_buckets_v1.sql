-- How many Paddle cases fall in each bucket of change, in the last round. Every bucket has a row.
-- grain: run_id, clock, bucket
WITH changes AS (
    SELECT run_id, clock, raw_value AS change_pct FROM op_numbers_v1 WHERE role = 'change' AND is_last
    UNION ALL
    SELECT run_id, CASE WHEN kind = 'no_gpu_change' THEN 'gpu' ELSE 'total' END AS clock, NULL AS change_pct
    FROM op_problems_v1
    WHERE kind LIKE 'no%'
),
counts AS (
    SELECT run_id, clock, change_bucket_v1(change_pct) AS bucket, count(*) AS cases
    FROM changes
    GROUP BY run_id, clock, change_bucket_v1(change_pct)
),
grid AS (
    SELECT r.run_id, k.clock, b.bucket, b.position, coalesce(c.cases, 0) AS cases
    FROM (SELECT DISTINCT run_id FROM stored_run_readings WHERE loader = 'paddle-ops') AS r
    CROSS JOIN (VALUES ('gpu'), ('total')) AS k (clock)
    CROSS JOIN change_buckets_v1 AS b
    LEFT JOIN counts AS c ON c.run_id = r.run_id AND c.clock = k.clock AND c.bucket = b.bucket
)
SELECT
    run_id,    -- Run that measured them.
    clock,     -- gpu or total.
    bucket,    -- See change_buckets.
    cases,     -- Cases in the bucket.
    CAST(cases AS DOUBLE) / nullif(sum(cases) OVER (PARTITION BY run_id, clock), 0)
        * 100 AS percent,  -- Their share of the clock's cases, undefined ones included; NULL if it has none.
    position   -- Order of the bucket in a listing.
FROM grid
