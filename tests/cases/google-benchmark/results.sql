-- One execution of Google Benchmark 1.7.1 with --benchmark_repetitions=3 --benchmark_out=demo.json, less the
-- host's name, and its console output. It counts once, from the more precise file.
SELECT metric, unit, better, n, value, basis, path, machine, started_at
FROM results JOIN runs USING (run_id)
WHERE benchmark = 'BM_Copy/4096' AND metric IN ('real_time', 'bytes_per_second', 'per_flush')
ORDER BY metric
