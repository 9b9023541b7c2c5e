SELECT run_id, kind, title, count(*) AS occurrences
FROM op_failures_v1
SEMI JOIN selected_runs USING (run_id)
GROUP BY run_id, kind, title
ORDER BY run_id, min(line)
