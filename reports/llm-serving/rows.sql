-- Each selected result, in order of load within its sweep.
SELECT model, * EXCLUDE (model, reading_id, series_id, is_newest, failed_run_id, position) FROM serving_selected ORDER BY position
