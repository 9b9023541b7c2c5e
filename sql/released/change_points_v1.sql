-- Where a series moved to a new level and stayed. Changes below a threshold set in bench.toml are left out.
-- An acknowledgement holds while the change keeps its direction, stays within 5 points and at most doubles.
-- A drift that levels off can look like a step, so its acknowledgement covers those that had 3 points within it.
-- grain: series_id, branch, machine, run_id
WITH steps AS (
    SELECT
        *,
        after - before AS shift,
        pct_change_v1(before, after) AS change_pct,
        CASE WHEN after > before THEN min(after) OVER onwards ELSE max(after) OVER onwards END AS nearest_return
    FROM level_steps_v1
    WINDOW onwards AS (PARTITION BY series_id, track ORDER BY point DESC)
),
judged AS (SELECT *, 4 * (nearest_return - before) * sign(shift) < abs(shift) AS is_reverted FROM steps)
SELECT
    s.series_id,                                     -- The series.
    t.branch,                                        -- Branch of its history.
    t.machine,                                       -- Machine label of its history.
    t.run_id,                                        -- First run on the new level.
    e.benchmark,                                     -- Name of the benchmark or model.
    e.params,                                        -- Settings, as a JSON object of text values.
    e.metric,                                        -- What was measured.
    e.unit,                                          -- Base unit of before and after.
    e.better,                                        -- lower, higher, or NULL if unknown or descriptive.
    t.started_at,                                    -- Start of the first run on the new level, in UTC.
    s.before,                                        -- The old level: median of up to 16 points.
    s.after,                                         -- The new level: median of up to 16 points.
    s.change_pct,                                    -- Positive if the value rose; NULL if it was 0.
    level_verdict_v1(e.better, s.shift) AS verdict,  -- regressed, improved, or changed if no direction is better.
    s.points_since < 6 AS is_provisional,            -- Whether fewer than 6 points have been measured since.
    s.is_reverted,                                   -- Whether later steps undid over 3/4 of it.
    CASE WHEN a.decision_id IS NOT NULL THEN 'acknowledged' WHEN m.series_id IS NOT NULL THEN 'muted' ELSE 'open'
        END AS status,                               -- open, acknowledged or muted: see `bench ack`.
    coalesce(a.reason, m.reason) AS reason,          -- The reason given for that.
    level_verdict_v1(e.better, s.shift) = 'regressed' AND NOT s.is_reverted AND a.decision_id IS NULL
        AND m.series_id IS NULL AS fails_gate,       -- Whether it is an open regression that is not reverted.
    s.point,                                         -- Place of the first run on the new level: see history.
    t.commit_sha,                                    -- First commit measured on the new level.
    p.commit_sha AS previous_commit_sha,             -- Last commit measured on the old level.
    p.run_id AS previous_run_id,                     -- First run of the last point on the old level.
    s.score                                          -- Strength of the evidence, from 4 up: see step_scores.
FROM judged AS s
JOIN timeline_v1 AS t ON t.sequence = s.sequence
JOIN timeline_v1 AS p ON p.sequence = s.previous_sequence
JOIN series_v1 AS e ON e.series_id = s.series_id
LEFT JOIN muted_histories_v1 AS m ON m.series_id = s.series_id AND m.track = s.track
LEFT JOIN acknowledgements_v1 AS a
    ON a.series_id = s.series_id
    AND a.branch IS NOT DISTINCT FROM t.branch
    AND a.machine IS NOT DISTINCT FROM t.machine
    AND CASE
        WHEN a.is_drift THEN a.position - t.position BETWEEN 2 AND a.span - 1
        ELSE a.position BETWEEN s.earliest_position AND s.latest_position
    END
    AND s.shift * sign(a.shift) BETWEEN 0 AND 2 * abs(a.shift)
WHERE coalesce(round(abs(s.change_pct), 10) >= e.threshold_pct, TRUE)
QUALIFY row_number() OVER (PARTITION BY s.series_id, s.track, s.point ORDER BY a.decided_at DESC, a.decision_id) = 1
