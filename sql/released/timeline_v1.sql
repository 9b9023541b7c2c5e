-- Where each run stands on its branch: by ancestry where `bench load --git` recorded it, else by time.
-- Runs of one commit share a position. Without ancestry, a commit stands where its first run does.
-- grain: run_id
WITH named AS (
    SELECT r.run_id, r.sequence, r.started_at, r.branch, r.machine, coalesce(n.sha, r.commit_sha) AS name
    FROM runs_v1 AS r
    LEFT JOIN stored_commit_names AS n ON n.name = r.commit_sha
),
-- One tool prints seven characters of a hash, and CI gives all forty. A hash is complete if it starts no other.
hashes AS (
    SELECT hash, coalesce(lead(hash) OVER (ORDER BY hash), '') AS next_hash
    FROM (SELECT DISTINCT lower(name) AS hash FROM named) AS spelt
    WHERE length(hash) >= 7 AND NOT regexp_matches(hash, '[^0-9a-f]')
),
completed AS (
    SELECT part.hash, min(whole.hash) AS sha
    FROM hashes AS part
    JOIN hashes AS whole ON left(whole.hash, 7) = left(part.hash, 7) AND starts_with(whole.hash, part.hash)
    WHERE NOT starts_with(whole.next_hash, whole.hash)
        AND regexp_matches(whole.hash, '[a-f]')  -- Digits alone may be a build's number.
    GROUP BY part.hash
    HAVING count(*) = 1
),
resolved AS (
    SELECT r.*, coalesce(h.sha, r.name) AS commit_sha, c.ordered_at AS committed_at
    FROM named AS r
    LEFT JOIN completed AS h ON h.hash = lower(r.name)
    LEFT JOIN stored_commits AS c ON c.sha = coalesce(h.sha, r.name)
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
    commit_sha,                                -- Its commit, in full if the repository or a run has it.
    started_at,                                -- Its start time in UTC.
    ordered_at,                                -- The time it is sorted by: its commit's, or that commit's first run's.
    committed_at IS NOT NULL AS by_ancestry,   -- Whether the repository gave that time.
    dense_rank() OVER (ORDER BY branch, machine) AS track,  -- Stands for branch and machine. A load can change it.
    dense_rank() OVER (PARTITION BY branch ORDER BY ordered_at, first_sequence) AS position  -- Place on the branch.
FROM dated
