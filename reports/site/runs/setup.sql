-- Run pages share a budget of 20,000 results, spent on the newest runs: at least 200 for each, and at most 2,000.
CREATE OR REPLACE TEMP TABLE site_runs AS
WITH counted AS (
    SELECT
        run_id,
        sequence,
        coalesce(results, 0) AS results,
        least(coalesce(results, 0), greatest(200, least(2000, 20000 // count(*) OVER ()))) AS wanted
    FROM runs_v1
    LEFT JOIN (SELECT run_id, count(*) AS results FROM results_v1 GROUP BY run_id) USING (run_id)
)
SELECT run_id, sequence, results, CASE WHEN sum(wanted) OVER (ORDER BY sequence DESC) <= 20000 THEN wanted ELSE 0 END AS shown
FROM counted;
