-- Every run, newest first, with how much it holds.
WITH troubles AS (
    SELECT run_id, count(*) AS problems, count(*) FILTER (severity = 'error') AS errors,
        count(*) FILTER (severity = 'warning') AS warnings
    FROM problems_v1
    GROUP BY run_id
)
SELECT r.*, s.results, f.files, coalesce(problems, 0) AS problems, errors, warnings, CAST(r.started_at AS DATE) AS day
FROM runs_v1 AS r
JOIN site_runs AS s USING (run_id)
JOIN (SELECT run_id, count(*) AS files FROM run_files_v1 GROUP BY run_id) AS f USING (run_id)
LEFT JOIN troubles USING (run_id)
ORDER BY r.sequence DESC
