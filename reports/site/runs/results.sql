-- The results that each run's page shows.
WITH named AS (
    SELECT series_id, row_number() OVER (ORDER BY benchmark, params, metric, series_id) AS place FROM series_v1
),
shown AS (
    SELECT run_id, unnest(list_slice(min(place, 2000), 1, shown)) AS place
    FROM results_v1
    JOIN site_runs USING (run_id)
    JOIN named USING (series_id)
    WHERE shown > 0
    GROUP BY run_id, shown
)
SELECT run_id, series_id, benchmark, params, metric, unit, value, min, max, n, basis
FROM shown
JOIN named USING (place)
JOIN results_v1 USING (run_id, series_id)
ORDER BY run_id, place
