-- The runs that bench baseline has pinned, under each name.
-- grain: baseline, run_id
SELECT
    b.name AS baseline,  -- Name of the baseline.
    b.run_id,            -- One of its runs.
    r.run,               -- That run's name.
    r.started_at,        -- Its start time in UTC.
    r.commit_sha,        -- Its commit.
    r.machine,           -- Its machine label.
    b.pinned_at          -- When the baseline was set, in UTC.
FROM stored_baselines AS b
JOIN runs_v1 AS r ON r.run_id = b.run_id
