-- What each run was compared with.
SELECT
    p.run_id, r.run, r.started_at, r.commit_sha, p.baseline_source, p.baseline,
    count(*) AS base_runs, arg_max(b.run, b.sequence) AS base_run, arg_max(b.run_id, b.sequence) AS base_run_id,
    count(*) OVER () AS total
FROM compare_pairs AS p
JOIN runs_v1 AS r ON r.run_id = p.run_id
JOIN runs_v1 AS b ON b.run_id = p.base_run_id
GROUP BY p.run_id, r.run, r.started_at, r.commit_sha, p.baseline_source, p.baseline, r.sequence
ORDER BY r.sequence DESC
LIMIT 100
