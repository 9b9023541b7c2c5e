-- The times behind each fitted line in rows.sql.
SELECT t.*
FROM stacked_timings_v1 AS t
JOIN selected_runs AS r USING (run_id)
QUALIFY rank() OVER (PARTITION BY mode, model, device ORDER BY r.sequence DESC) = 1 AND time_s > 0
ORDER BY mode, model, device, depth
