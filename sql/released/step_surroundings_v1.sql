-- The peaks of step_scores, each with the 48 points on either side of it.
-- A peak has the highest score within half its width.
-- grain: series_id, track, point, distance
WITH scores AS (SELECT * FROM step_scores_v1),
-- Of equal scores the earliest wins.
ranked AS (
    SELECT series_id, track, point, width, gap, round(score, 3) - point * 1e-9 AS score
    FROM scores
    WHERE score > 0
),
rivalled AS (
    SELECT
        *,
        CASE width
            WHEN 3 THEN max(score) OVER within_2 WHEN 10 THEN max(score) OVER within_5 ELSE max(score) OVER within_16
        END AS best
    FROM ranked
    WINDOW
        within_2 AS (PARTITION BY series_id, track ORDER BY point RANGE BETWEEN 2 PRECEDING AND 2 FOLLOWING),
        within_5 AS (PARTITION BY series_id, track ORDER BY point RANGE BETWEEN 5 PRECEDING AND 5 FOLLOWING),
        within_16 AS (PARTITION BY series_id, track ORDER BY point RANGE BETWEEN 16 PRECEDING AND 16 FOLLOWING)
),
peaks AS (
    SELECT
        *,
        coalesce((lag(point) OVER history) - point, -99) AS previous_peak,
        coalesce((lead(point) OVER history) - point, 99) AS next_peak
    FROM rivalled
    WHERE score = best
    WINDOW history AS (PARTITION BY series_id, track ORDER BY point)
),
reach AS (SELECT *, unnest(generate_series(-48, 47)) AS distance FROM peaks)
SELECT
    r.series_id,                 -- The series.
    r.track,                     -- Its branch and machine: see timeline.
    r.point,                     -- The peak, as a place in the history.
    round(r.score, 1) AS score,  -- The peak's score: see step_scores.
    r.gap,                       -- The step that earned that score.
    r.distance,                  -- Points from the peak to this row's point; negative before it.
    r.distance >= r.previous_peak AND r.distance < r.next_peak AS is_adjacent,  -- Whether no other peak is between.
    s.position,                  -- This point's place on the branch: see timeline.
    s.sequence,                  -- This point's first run: see timeline.
    s.value,                     -- This point as measured.
    s.smooth                     -- This point without spikes: see history_smoothed.
FROM reach AS r
JOIN scores AS s ON s.series_id = r.series_id AND s.track = r.track AND s.point = r.point + r.distance
