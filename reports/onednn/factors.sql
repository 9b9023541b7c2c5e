-- How many times faster or slower, for the charts. The cases are those of rows.sql.
SELECT model, batch_size, speedup, speed_factor_v1(speedup) AS factor
FROM onednn_speedup_v1
JOIN selected_runs AS r USING (run_id)
QUALIFY row_number() OVER (PARTITION BY model, batch_size ORDER BY r.sequence DESC) = 1 AND speedup > 0
ORDER BY model, batch_size
