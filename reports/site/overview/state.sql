SELECT
    (SELECT count(*) FROM runs_v1) AS runs,
    (SELECT max(started_at) FROM runs_v1) AS newest,
    (SELECT max(loaded_at) FROM files_v1 WHERE outcome <> 'skipped') AS loaded_at
