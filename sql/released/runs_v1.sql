-- Each execution, or each group of files that was loaded under one --run name.
-- grain: run_id
SELECT
    run_id,       -- Id that derives from the run's content, or from its name.
    run,          -- The --run name, else one from the file, else the path.
    started_at,   -- Start time in UTC.
    time_source,  -- Where that time came from: file, path, option or mtime.
    commit_sha,   -- Commit that was measured.
    branch,       -- Branch that was measured.
    machine,      -- The machine label; by default the reported GPU or CPU model.
    labels,       -- Hardware, versions and --label pairs, as a JSON object of text values.
    path,         -- The run's main file.
    loader,       -- Loader that read that file.
    is_named,     -- Whether the name came from --run.
    sequence      -- Position among all runs by start time, from 1, with ties broken by path.
FROM stored_runs
