SELECT g.*, r.run, r.machine
FROM onednn_geomean_v1 AS g
JOIN selected_runs AS r USING (run_id)
ORDER BY r.sequence DESC, batch_size
