-- Each selected run against its baseline, through the macro that bench compare uses.
CREATE OR REPLACE TEMP TABLE compare_pairs AS
SELECT * FROM run_baselines_v1 SEMI JOIN selected_runs USING (run_id);

CREATE OR REPLACE TEMP TABLE compare_inputs AS
WITH members AS (
    SELECT run_id AS comparison, base_run_id AS run_id, false AS is_new FROM compare_pairs
    UNION
    SELECT run_id, run_id, true FROM compare_pairs
)
SELECT *, CAST(NULL AS DOUBLE) AS noise_pct
FROM comparison_side_v1((SELECT list(run_id) FROM members))
JOIN members USING (run_id);

-- A run with no baseline, such as one that crashed before any result, has only its failures, while they are news.
INSERT INTO compare_inputs BY NAME
SELECT *, run_id AS comparison, true AS is_new
FROM run_failures_v1 AS f SEMI JOIN selected_runs USING (run_id) ANTI JOIN compare_pairs USING (run_id)
WHERE NOT EXISTS (FROM stored_results AS r ANTI JOIN selected_results USING (run_id, series_id) WHERE r.run_id = f.run_id);

UPDATE compare_inputs AS s SET noise_pct = n.noise_pct
FROM run_noise_v1 AS n
WHERE n.run_id = s.comparison AND n.series_id = s.series_id;

-- `latest` can select a few results of an older run. What else that run changed or lacked is no longer news.
CREATE OR REPLACE TEMP TABLE compare_rows AS
WITH superseded AS (
    SELECT run_id, series_id FROM compare_inputs WHERE is_new AND failure IS NULL
    EXCEPT
    SELECT run_id, series_id FROM selected_results
)
SELECT c.comparison AS run_id, c.* EXCLUDE (comparison)
FROM compare_sides_v1('compare_inputs', NULL) AS c
ANTI JOIN superseded AS s ON s.run_id = c.comparison AND s.series_id = c.series_id
WHERE c.new IS NOT NULL OR c.comparison NOT IN (SELECT run_id FROM superseded)
