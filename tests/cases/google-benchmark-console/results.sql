-- Made by Google Benchmark 1.7.1: with --benchmark_repetitions=3, and with --benchmark_counters_tabular=true
-- and no standard error. This version prints G for 1024 ** 3 bytes.
SELECT path, metric, unit, better, n, value
FROM results JOIN runs USING (run_id)
WHERE benchmark = 'BM_Copy/4096'
ORDER BY ALL
