-- Made by pytest-benchmark 5.3.1 with --benchmark-json, less the host's name, kernel and CPU flags.
-- The figures that results works out from the rounds are checked against pytest-benchmark's own.
SELECT benchmark, params, metric, better, n, value, mean, stddev, basis, machine, commit_sha, started_at
FROM results JOIN runs USING (run_id)
WHERE benchmark LIKE '%[10]'
ORDER BY metric
