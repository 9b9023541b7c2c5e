-- The steps and drifts that were accepted with `bench ack`, each with where it stands on today's timeline.
-- That is its commit's position, or its time's if it has no commit or the commit's runs were removed.
-- grain: decision_id
WITH dated AS (
    SELECT a.*, coalesce(c.sha, a.commit_sha) AS sha, coalesce(c.ordered_at, a.ordered_at) AS stands_at
    FROM stored_acknowledgements AS a
    LEFT JOIN stored_commit_names AS n ON n.name = a.commit_sha
    LEFT JOIN stored_commits AS c ON c.sha = coalesce(n.sha, a.commit_sha)
),
places AS (
    SELECT
        p.branch,
        p.sha,
        p.stands_at,
        min(CASE WHEN t.commit_sha = p.sha THEN t.position END) AS of_commit,
        min(CASE WHEN length(p.sha) >= 7 AND starts_with(t.commit_sha, lower(p.sha)) THEN t.position END) AS of_prefix,
        min(CASE WHEN t.ordered_at = p.stands_at THEN t.position END) AS of_time,
        max(CASE WHEN t.ordered_at < p.stands_at THEN t.position END) AS before_time
    FROM (SELECT DISTINCT branch, sha, stands_at FROM dated) AS p
    JOIN timeline_v1 AS t ON t.branch IS NOT DISTINCT FROM p.branch
    GROUP BY p.branch, p.sha, p.stands_at
)
SELECT
    a.decision_id,        -- Id of the decision, for `bench ack --undo`.
    a.series_id,          -- The series that changed.
    a.branch,             -- Branch of its history.
    a.machine,            -- Machine label of its history.
    a.sha AS commit_sha,  -- First commit on the new level, or last of the drift, when it was accepted.
    a.stands_at AS ordered_at,  -- That point's time: see timeline.
    coalesce(p.of_commit, p.of_prefix, p.of_time + a.ties_before, p.before_time) AS position,  -- Its place now.
    a.span > 0 AS is_drift,  -- Whether it is a drift, and not a step.
    a.span,               -- How many positions earlier the drift began; 0 for a step.
    a.after,              -- The accepted level, in the base unit.
    a.shift,              -- The accepted move, in the base unit.
    a.reason,             -- Why it was accepted.
    a.decided_at          -- When, in UTC.
FROM dated AS a
LEFT JOIN places AS p
    ON p.branch IS NOT DISTINCT FROM a.branch AND p.sha IS NOT DISTINCT FROM a.sha AND p.stands_at = a.stands_at
