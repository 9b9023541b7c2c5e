-- Slow moves of more than 2% that no step explains: each stretch between two steps whose end differs from its start.
-- A stretch needs 15 points. Its start and end are an eighth of it each, but 5 to 16 points.
-- grain: series_id, branch, machine, first_point
WITH levelled AS (
    SELECT p.*, count(s.point) OVER (PARTITION BY p.series_id, p.track ORDER BY p.point) AS stretch
    FROM history_smoothed_v1 AS p
    LEFT JOIN level_steps_v1 AS s ON s.series_id = p.series_id AND s.track = p.track AND s.point = p.point
    WHERE abs(p.smooth) < 1e100  -- Larger numbers overflow when they are squared and summed.
),
bounded AS (
    SELECT *, min(point) OVER one_stretch AS first_point, max(point) OVER one_stretch AS last_point
    FROM levelled
    WINDOW one_stretch AS (PARTITION BY series_id, track, stretch)
),
sized AS (
    SELECT *, greatest(5, least(floor((last_point - first_point + 1) / 8), 16)) AS end_points
    FROM bounded
    WHERE last_point - first_point + 1 >= 15
),
stretches AS (
    SELECT
        series_id,
        track,
        first_point,
        last_point,
        end_points,
        max(CASE WHEN point = first_point THEN sequence END) AS first_sequence,
        max(CASE WHEN point = last_point THEN sequence END) AS last_sequence,
        median(CASE WHEN point < first_point + end_points THEN value END) AS before,
        median(CASE WHEN point > last_point - end_points THEN value END) AS after,
        var_pop(CASE WHEN point < first_point + end_points THEN smooth END) / 2
            + var_pop(CASE WHEN point > last_point - end_points THEN smooth END) / 2 AS wander,
        avg(jitter) AS noise
    FROM sized
    GROUP BY series_id, track, first_point, last_point, end_points
)
SELECT
    s.series_id,                                                      -- The series.
    f.branch,                                                         -- Branch of its history.
    f.machine,                                                        -- Machine label of its history.
    e.benchmark,                                                      -- Name of the benchmark or model.
    e.params,                                                         -- Settings, as a JSON object of text values.
    e.metric,                                                         -- What was measured.
    e.unit,                                                           -- Base unit of before and after.
    e.better,                                                         -- lower, higher, or NULL.
    s.first_point,                                                    -- Where the stretch begins: see history.
    s.last_point,                                                     -- Where it ends.
    s.last_point - s.first_point + 1 AS points,                       -- Its length.
    f.started_at,                                                     -- Start of its first run, in UTC.
    l.started_at AS ended_at,                                         -- Start of its last point's first run, in UTC.
    s.before,                                                         -- Median of its start.
    s.after,                                                          -- Median of its end.
    100 * (s.after - s.before) / nullif(abs(s.before), 0) AS drift_pct,  -- Positive if it rose; NULL if it was 0.
    level_verdict_v1(e.better, s.after - s.before) AS verdict,        -- regressed, improved or changed.
    m.series_id IS NOT NULL AS muted                                  -- Whether `bench ack --until` has muted it.
FROM stretches AS s
JOIN timeline_v1 AS f ON f.sequence = s.first_sequence
JOIN timeline_v1 AS l ON l.sequence = s.last_sequence
JOIN series_v1 AS e ON e.series_id = s.series_id
LEFT JOIN muted_histories_v1 AS m ON m.series_id = s.series_id AND m.track = s.track
WHERE shift_score_v1(
    s.before, s.after, s.end_points, s.end_points, s.wander, s.noise, greatest(coalesce(e.threshold_pct, 0), 2) / 100
) > 0
