SELECT
    (SELECT count(*) FROM compare_rows WHERE base IS NOT NULL AND new IS NOT NULL) AS compared,
    (SELECT count(*) FROM runs_v1) AS runs,
    (SELECT max(started_at) FROM runs_v1) AS newest,
    (SELECT max(loaded_at) FROM files_v1 WHERE outcome <> 'skipped') AS loaded_at
