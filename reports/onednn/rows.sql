-- Every model of a machine at every batch size of that machine, as the script lists them.
WITH batch_sizes AS (
    SELECT machine, batch_size FROM onednn_tried
    UNION
    SELECT machine, TRY_CAST(unnest(string_split(labels ->> 'batch_sizes', ',')) AS INTEGER) FROM onednn_tried
)
SELECT m.model, b.batch_size, t.vanilla_us, t.onednn_us, t.speedup, t.run, t.started_at, m.machine
FROM (SELECT DISTINCT machine, model FROM onednn_tried) AS m
JOIN batch_sizes AS b ON b.machine IS NOT DISTINCT FROM m.machine AND b.batch_size IS NOT NULL
LEFT JOIN onednn_tried AS t
    ON t.machine IS NOT DISTINCT FROM m.machine AND t.model = m.model AND t.batch_size = b.batch_size
ORDER BY m.machine, m.model, b.batch_size
