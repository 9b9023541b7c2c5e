-- Each series over time, for each branch and machine. Several runs of one commit are one point.
-- grain: series_id, branch, machine, point
WITH numbered AS (
    SELECT *, row_number() OVER (PARTITION BY series_id, track ORDER BY position) AS point
    FROM history_points_v1
)
SELECT
    p.series_id,    -- The series.
    t.branch,       -- Branch of this history.
    t.machine,      -- Machine label of this history.
    p.point,        -- Place in the history, from 1: by ancestry where that is known, else by time.
    t.run_id,       -- The point's first run.
    t.commit_sha,   -- The commit that was measured.
    t.started_at,   -- Start of that run, in UTC.
    t.ordered_at,   -- A time that never falls as point rises, for a time axis: the commit's if it is known.
    e.benchmark,    -- Name of the benchmark or model.
    e.params,       -- Settings, as a JSON object of text values.
    e.metric,       -- What was measured.
    e.unit,         -- Base unit of value.
    e.better,       -- lower, higher, or NULL if unknown or descriptive.
    p.value,        -- Median of the results of the point's runs.
    p.runs          -- How many runs that is.
FROM numbered AS p
JOIN timeline_v1 AS t ON t.sequence = p.sequence
JOIN series_v1 AS e ON e.series_id = p.series_id
