-- Series that have stopped reporting while their branch went on.
-- The branch must have advanced twice as far as it ever did between the last 20 points of the series, so a nightly
-- job is not stale beside one that runs on every commit. A series needs 3 points to show its rhythm.
-- The mean time between those points must have passed too, so runs by day do not make a nightly job stale.
-- grain: series_id, branch, machine
WITH lanes AS (
    -- Runs with no branch may be of unrelated projects, so there each format counts as a branch of its own.
    SELECT t.*, CASE WHEN t.branch IS NULL THEN r.loader ELSE '' END AS lane
    FROM timeline_v1 AS t
    JOIN runs_v1 AS r ON r.run_id = t.run_id
),
placed AS (
    SELECT
        *,
        dense_rank() OVER (PARTITION BY branch, lane ORDER BY position DESC) - 1 AS missed,
        max(epoch(ordered_at)) OVER (PARTITION BY branch, lane) - epoch(ordered_at) AS silent_s,
        max(started_at) OVER (PARTITION BY branch, lane) AS newest_run_at
    FROM lanes
),
strides AS (
    SELECT
        p.*,
        t.silent_s,
        row_number() OVER newest_first AS age,
        CASE WHEN t.lane = (lead(t.lane) OVER newest_first) THEN (lead(t.missed) OVER newest_first) - t.missed END
            AS stride
    FROM history_points_v1 AS p
    JOIN placed AS t ON t.sequence = p.sequence
    WINDOW newest_first AS (PARTITION BY p.series_id, p.track ORDER BY p.position DESC)
),
histories AS (
    SELECT
        series_id,
        track,
        count(*) AS points,
        max(CASE WHEN age = 1 THEN sequence END) AS last_sequence,
        max(CASE WHEN age < 20 THEN stride END) AS longest_stride,
        (max(CASE WHEN age <= 20 THEN silent_s END) - min(silent_s)) / nullif(least(count(*), 20) - 1, 0) AS interval_s
    FROM strides
    GROUP BY series_id, track
)
SELECT
    h.series_id,                       -- The series.
    t.branch,                          -- Branch of its history.
    t.machine,                         -- Machine label of its history.
    e.benchmark,                       -- Name of the benchmark or model.
    e.params,                          -- Settings, as a JSON object of text values.
    e.metric,                          -- What was measured.
    h.points,                          -- Length of its history.
    t.run_id AS last_run_id,           -- First run of its last point.
    t.commit_sha AS last_commit_sha,   -- Commit of that run.
    t.started_at AS last_seen_at,      -- Start of that run, in UTC.
    t.newest_run_at,                   -- Start of the branch's newest run, in UTC.
    t.missed,                          -- Commits, and runs without one, that the branch has had since.
    m.series_id IS NOT NULL AS is_muted  -- Whether `bench ack --until` has muted it.
FROM histories AS h
JOIN placed AS t ON t.sequence = h.last_sequence
JOIN series_v1 AS e ON e.series_id = h.series_id
LEFT JOIN muted_histories_v1 AS m ON m.series_id = h.series_id AND m.track = h.track
WHERE h.points >= 3 AND t.missed >= 2 * h.longest_stride AND t.silent_s >= h.interval_s
