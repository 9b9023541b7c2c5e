-- Where each run stands on its branch: by ancestry where `bench load --git` recorded it, else by time.
-- Runs of one commit share a position. Without ancestry, a commit stands where its first run does.
-- grain: run_id
WITH resolved AS (
    SELECT
        r.run_id,
        r.sequence,
        r.started_at,
        r.branch,
        r.machine,
        coalesce(c.sha, r.commit_sha) AS commit_sha,
        c.ordered_at AS committed_at
    FROM runs_v1 AS r
    LEFT JOIN stored_commit_names AS n ON n.name = r.commit_sha
    LEFT JOIN stored_commits AS c ON c.sha = n.sha
),
dated AS (
    SELECT
        *,
        coalesce(committed_at, min(started_at) OVER same_commit) AS ordered_at,
        min(sequence) OVER same_commit AS first_sequence
    FROM resolved
    WINDOW same_commit AS (PARTITION BY branch, commit_sha, CASE WHEN commit_sha IS NULL THEN run_id END)
)
SELECT
    run_id,                                    -- The run.
    sequence,                                  -- Its place among all runs by start time, from 1.
    branch,                                    -- Its branch.
    machine,                                   -- Its machine label.
    commit_sha,                                -- Its commit, in full if the repository has it.
    started_at,                                -- Its start time in UTC.
    ordered_at,                                -- The time it is sorted by: its commit's, or that commit's first run's.
    committed_at IS NOT NULL AS by_ancestry,   -- Whether the repository gave that time.
    dense_rank() OVER (ORDER BY branch, machine) AS track,  -- Stands for branch and machine. A load can change it.
    dense_rank() OVER (PARTITION BY branch ORDER BY ordered_at, first_sequence) AS position  -- Place on the branch.
FROM dated
