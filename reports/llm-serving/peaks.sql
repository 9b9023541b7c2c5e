-- The result of each sweep with the most output throughput.
SELECT *
FROM serving_selected
WHERE is_candidate AND output_throughput IS NOT NULL
QUALIFY row_number() OVER (PARTITION BY model, sweep ORDER BY output_throughput DESC, position) = 1
ORDER BY position
