-- Slow moves of more than 2% that no step explains: each stretch between two steps whose end differs from its start.
-- A stretch needs 15 points. Its start and end are an eighth of it each, but 5 to 16 points.
-- An acknowledgement holds until the level moves on by over a quarter of the accepted move, and enough for a drift.
-- grain: series_id, branch, machine, first_point
WITH levelled AS (
    SELECT p.*, count(s.point) OVER history AS stretch, lead(p.point) OVER history AS next_point
    FROM history_smoothed_v1 AS p
    LEFT JOIN level_steps_v1 AS s ON s.series_id = p.series_id AND s.track = p.track AND s.point = p.point
    WHERE abs(p.smooth) < 1e100  -- Larger numbers overflow when they are squared and summed.
    WINDOW history AS (PARTITION BY p.series_id, p.track ORDER BY p.point)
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
        count(next_point) < count(*) AS is_ongoing,
        median(CASE WHEN point < first_point + end_points THEN value END) AS before,
        median(CASE WHEN point > last_point - end_points THEN value END) AS after,
        var_pop(CASE WHEN point < first_point + end_points THEN smooth END) / 2
            + var_pop(CASE WHEN point > last_point - end_points THEN smooth END) / 2 AS wander,
        avg(jitter) AS noise
    FROM sized
    GROUP BY series_id, track, first_point, last_point, end_points
),
judged AS (
    SELECT s.*, e.benchmark, e.params, e.metric, e.unit, e.better,
        level_verdict_v1(e.better, s.after - s.before) AS verdict,
        greatest(coalesce(e.threshold_pct, 0), 2) / 100 AS min_share
    FROM stretches AS s
    JOIN series_v1 AS e ON e.series_id = s.series_id
)
SELECT
    s.series_id,                                     -- The series.
    f.branch,                                        -- Branch of its history.
    f.machine,                                       -- Machine label of its history.
    s.benchmark,                                     -- Name of the benchmark or model.
    s.params,                                        -- Settings, as a JSON object of text values.
    s.metric,                                        -- What was measured.
    s.unit,                                          -- Base unit of before and after.
    s.better,                                        -- lower, higher, or NULL.
    s.first_point,                                   -- Where the stretch begins: see history.
    s.last_point,                                    -- Where it ends.
    s.last_point - s.first_point + 1 AS points,      -- Its length.
    f.started_at,                                    -- Start of its first run, in UTC.
    f.run_id AS first_run_id,                        -- That run.
    l.started_at AS ended_at,                        -- Start of its last point's first run, in UTC.
    l.run_id AS last_run_id,                         -- That run.
    s.before,                                        -- Median of its start.
    s.after,                                         -- Median of its end.
    pct_change_v1(s.before, s.after) AS change_pct,  -- Positive if it rose; NULL if it was 0.
    s.verdict,                                       -- regressed, improved or changed.
    s.is_ongoing,                                    -- Whether the stretch reaches the newest point of its history.
    CASE WHEN a.decision_id IS NOT NULL THEN 'acknowledged' WHEN m.series_id IS NOT NULL THEN 'muted' ELSE 'open'
        END AS status,                               -- open, acknowledged or muted: see `bench ack`.
    coalesce(a.reason, m.reason) AS reason,          -- The reason given for that.
    s.verdict = 'regressed' AND s.is_ongoing AND a.decision_id IS NULL
        AND m.series_id IS NULL AS fails_gate        -- Whether it is an open regression that is ongoing.
FROM judged AS s
JOIN timeline_v1 AS f ON f.sequence = s.first_sequence
JOIN timeline_v1 AS l ON l.sequence = s.last_sequence
LEFT JOIN muted_histories_v1 AS m ON m.series_id = s.series_id AND m.track = s.track
LEFT JOIN acknowledgements_v1 AS a
    ON a.series_id = s.series_id
    AND a.is_drift
    AND a.branch IS NOT DISTINCT FROM f.branch
    AND a.machine IS NOT DISTINCT FROM f.machine
    AND f.position < a.position AND l.position > a.position - a.span
    AND sign(a.shift) = sign(s.after - s.before)
    AND (4 * (s.after - a.after) * sign(a.shift) <= abs(a.shift)
        OR shift_score_v1(a.after, s.after, s.end_points, s.end_points, s.wander, s.noise, s.min_share) = 0)
WHERE shift_score_v1(s.before, s.after, s.end_points, s.end_points, s.wander, s.noise, s.min_share) > 0
QUALIFY row_number() OVER (PARTITION BY s.series_id, s.track, first_point ORDER BY a.decided_at DESC, a.decision_id) = 1
