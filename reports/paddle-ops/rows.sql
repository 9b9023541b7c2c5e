-- The buckets of each selected job. The view op_changes has every case.
SELECT r.run, r.started_at, b.clock, b.bucket, b.cases, b.percent, e.edges, b.run_id, r.machine
FROM op_change_buckets_v1 AS b
JOIN selected_runs AS r USING (run_id)
JOIN change_buckets_v1 AS e USING (bucket)
ORDER BY r.sequence DESC, b.clock, b.position
