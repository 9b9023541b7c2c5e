-- The peaks of step_scores, each measured against the 48 points on either side, as far as the next peak.
-- grain: series_id, track, point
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
reach AS (SELECT *, unnest(generate_series(-48, 47)) AS distance FROM peaks),
surroundings AS (
    SELECT
        r.*,
        s.position,
        s.sequence,
        s.value,
        s.smooth,
        CASE WHEN distance >= previous_peak AND distance < next_peak THEN distance END AS x,
        CASE WHEN distance >= previous_peak AND distance < next_peak THEN CAST(distance >= 0 AS INTEGER) END AS side,
        abs(distance) <= 5 AND 2 * distance > previous_peak AND 2 * distance <= next_peak AS is_close
    FROM reach AS r
    JOIN scores AS s ON s.series_id = r.series_id AND s.track = r.track AND s.point = r.point + r.distance
)
SELECT
    series_id,                                                            -- The series.
    track,                                                                -- Its branch and machine: see timeline.
    point,                                                                -- First point of the new level.
    round(score, 1) AS score,                                             -- Its score: see step_scores.
    gap,                                                                  -- The step that earned that score.
    max(CASE WHEN x = 0 THEN sequence END) AS sequence,                   -- Its first run: see timeline.
    max(CASE WHEN x = -1 THEN sequence END) AS previous_sequence,         -- First run of the point before it.
    min(CASE WHEN is_close THEN position END) AS earliest_position,       -- More data may move the step back to here,
    max(CASE WHEN is_close THEN position END) AS latest_position,         -- or on to here.
    median(CASE WHEN x BETWEEN -16 AND -1 THEN value END) AS before,      -- Median of up to 16 points before it.
    median(CASE WHEN x BETWEEN 0 AND 15 THEN value END) AS after,         -- Median of up to 16 points from it on.
    count(CASE WHEN side = 0 THEN 1 END) AS points_before,                -- Length of the old level, up to 48.
    count(CASE WHEN side = 1 THEN 1 END) AS points_after,                 -- Length of the new level, up to 48.
    max(distance) + 1 AS points_since,                                    -- Points from it on, on any level, up to 48.
    count(CASE WHEN abs(value - smooth) > abs(gap) / 2 THEN 1 END) AS spikes,  -- Spikes nearby of over half the gap.
    (covar_pop(smooth, side) * var_pop(x) - covar_pop(smooth, x) * covar_pop(x, side))
        / nullif(var_pop(side) * var_pop(x) - pow(covar_pop(x, side), 2), 0) AS jump  -- Step of a step-and-slope fit.
FROM surroundings
GROUP BY series_id, track, point, score, gap
