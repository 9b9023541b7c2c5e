-- As many rows as a page can hold, worst first whatever their run.
SELECT c.*, r.run, r.machine
FROM compare_rows AS c
JOIN runs_v1 AS r USING (run_id)
ORDER BY verdict_order_v1(verdict), r.sequence DESC, c.rowid
LIMIT 1000
