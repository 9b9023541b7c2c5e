-- Every model at every batch size, as the script lists them, each from the newest selected run that tried it.
WITH tried AS (
    SELECT s.*, r.run, r.started_at, r.labels
    FROM onednn_speedup_v1 AS s
    JOIN selected_runs AS r USING (run_id)
    QUALIFY row_number() OVER (PARTITION BY model, batch_size ORDER BY r.sequence DESC) = 1
),
batch_sizes AS (
    SELECT batch_size FROM tried
    UNION
    SELECT TRY_CAST(unnest(string_split(labels ->> 'batch_sizes', ',')) AS INTEGER) FROM tried
)
SELECT model, batch_size, vanilla_us, onednn_us, speedup, run, started_at
FROM (SELECT DISTINCT model FROM tried)
CROSS JOIN batch_sizes
LEFT JOIN tried USING (model, batch_size)
WHERE batch_size IS NOT NULL
ORDER BY model, batch_size
