-- Selected benchmarks that failed, or in which some requests did.
SELECT p.path, p.line, p.benchmark AS model, p.message
FROM problems_v1 AS p
JOIN selected_runs AS r USING (run_id)
WHERE r.loader IN ('serving-console', 'serving-json', 'aiperf') AND p.kind IN ('failed', 'failed_requests')
ORDER BY p.path, p.line
