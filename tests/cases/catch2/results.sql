-- Made by Catch2 2.13.10 with --benchmark-samples 10; brief.txt also with --benchmark-no-analysis.
SELECT path, params ->> 'test_case' AS test_case, benchmark, n, value * 1e9 AS ns, stddev * 1e9 AS stddev_ns, basis
FROM results JOIN runs USING (run_id)
UNION ALL
SELECT path, params ->> 'test_case', benchmark, NULL, NULL, NULL, message FROM problems
ORDER BY ALL
