-- Made by the libtest of Rust 1.95.0, from one unit test and three benchmarks.
SELECT benchmark, metric, unit, better, value, basis FROM results
UNION ALL
SELECT benchmark, NULL, NULL, NULL, NULL, kind FROM problems
ORDER BY ALL
