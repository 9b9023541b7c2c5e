-- The input is what OpenVINO 2026.5's benchmark_app printed for a one-layer model, less a traceback.
SELECT benchmark, params ->> 'hint' AS hint, metric, value, unit, better, basis
FROM results
WHERE metric LIKE 'latency%' OR metric = 'throughput'
ORDER BY ALL
