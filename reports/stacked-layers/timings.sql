-- The times behind each fitted line in rows.sql.
SELECT t.*, r.machine
FROM stacked_timings_v1 AS t
JOIN selected_runs AS r USING (run_id)
QUALIFY rank() OVER (PARTITION BY r.machine, mode, model, device ORDER BY r.sequence DESC) = 1 AND time_s > 0
ORDER BY mode, model, device, r.machine, depth
