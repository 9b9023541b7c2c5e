-- The results that each run's page shows.
SELECT r.run_id, series_id, benchmark, params, metric, unit, value, min, max, n, basis
FROM results_v1 AS r
JOIN site_runs AS s USING (run_id)
WHERE s.shown > 0
QUALIFY row_number() OVER (PARTITION BY run_id ORDER BY benchmark, params, metric, series_id) <= s.shown
ORDER BY run_id, benchmark, params, metric, series_id
