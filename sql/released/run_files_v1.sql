-- The files behind each run, including copies and less precise tellings that are not counted.
-- grain: run_id, file_id
SELECT
    run_id,                     -- The run.
    file_id,                    -- The version of the file: see files.
    path,                       -- Path of the file.
    min(loader) AS loader,      -- Loader that read it.
    bool_or(counted) AS counted -- Whether the run's numbers come from this file.
FROM stored_run_readings
GROUP BY run_id, file_id, path
