-- Where files disagree on which direction is better, the newest run's holds, whichever was loaded last.
UPDATE stored_series AS s SET better = newest.better
FROM (
    SELECT series_id, arg_max(f.better, (r.sequence, f.better)) AS better
    FROM stored_samples
    SEMI JOIN disputed_series USING (series_id)
    JOIN stored_fields AS f USING (field_id)
    JOIN (SELECT run_id, content_id FROM stored_run_readings WHERE counted) USING (content_id)
    JOIN stored_runs AS r USING (run_id)
    WHERE f.better IS NOT NULL
    GROUP BY series_id
) AS newest
WHERE newest.series_id = s.series_id;
