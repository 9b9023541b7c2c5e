-- The rows of bench compare for each selected run, newest run first and then worst first.
SELECT c.* EXCLUDE (run_id), change_bucket_v1(c.change_pct) AS bucket, c.run_id, r.run, r.started_at, r.machine
FROM compare_rows AS c
JOIN runs_v1 AS r USING (run_id)
ORDER BY r.sequence DESC, c.rowid
