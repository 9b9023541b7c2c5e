-- The peaks that hold up as steps, with the levels on both sides. For labelled rows, see change_points.
-- grain: series_id, track, point
WITH surroundings AS (
    SELECT
        *,
        CASE WHEN is_adjacent THEN distance END AS x,
        CASE WHEN is_adjacent THEN CAST(distance >= 0 AS INTEGER) END AS side
    FROM step_surroundings_v1
),
evidence AS (
    SELECT
        series_id,
        track,
        point,
        score,
        gap,
        median(CASE WHEN x BETWEEN 0 AND 15 THEN value END)
            - median(CASE WHEN x BETWEEN -16 AND -1 THEN value END) AS measured_gap,
        -- The step in a least-squares fit of a step and a slope together.
        (covar_pop(smooth, side) * var_pop(x) - covar_pop(smooth, x) * covar_pop(x, side))
            / nullif(var_pop(side) * var_pop(x) - pow(covar_pop(x, side), 2), 0) AS fitted_gap,
        least(sum(side), sum(1 - side)) AS shorter_level,
        count(CASE WHEN abs(value - smooth) > abs(gap) / 2 THEN 1 END) AS spikes,
        list({'distance': distance, 'position': position, 'sequence': sequence, 'value': value})
            FILTER (WHERE distance BETWEEN -16 AND 15) AS nearby
    FROM surroundings
    GROUP BY series_id, track, point, score, gap
),
-- Most of the gap must show in the values as measured, and be left once a steady slope is allowed for.
-- Both levels must outlast the number of spikes around them, or one may be just some spikes in a row.
steps AS (
    SELECT
        *,
        coalesce((lag(point) OVER history) - point, -99) AS previous_step,
        coalesce((lead(point) OVER history) - point, 99) AS next_step
    FROM evidence
    WHERE 3 * measured_gap * sign(gap) >= 2 * abs(gap)
        AND 3 * fitted_gap * sign(gap) >= 2 * abs(gap)
        AND shorter_level > spikes
    WINDOW history AS (PARTITION BY series_id, track ORDER BY point)
),
-- The levels are measured again, now that a peak that failed no longer cuts them short. The points come along in a
-- list because reading the surroundings twice would keep a filter on series_id from reaching the windows.
unpacked AS (SELECT series_id, track, point, score, gap, previous_step, next_step, unnest(nearby) AS p FROM steps),
sides AS (
    SELECT
        *,
        CASE WHEN p.distance >= previous_step AND p.distance < 0 THEN p.value END AS old_value,
        CASE WHEN p.distance >= 0 AND p.distance < next_step THEN p.value END AS new_value,
        abs(p.distance) <= 5 AND 2 * p.distance > previous_step AND 2 * p.distance <= next_step AS is_close
    FROM unpacked
)
SELECT
    series_id,                                                                -- The series.
    track,                                                                    -- Its branch and machine: see timeline.
    point,                                                                    -- First point of the new level.
    max(CASE WHEN p.distance = 0 THEN p.sequence END) AS sequence,            -- Its first run: see timeline.
    max(CASE WHEN p.distance = -1 THEN p.sequence END) AS previous_sequence,  -- First run of the point before it.
    min(CASE WHEN is_close THEN p.position END) AS earliest_position,         -- First position that is this change.
    max(CASE WHEN is_close THEN p.position END) AS latest_position,           -- Last such position.
    median(old_value) AS before,                                              -- The old level, in the base unit.
    median(new_value) AS after,                                               -- The new level, in the base unit.
    max(p.distance) + 1 AS points_since,                                      -- Points from it on, up to 16.
    score                                                                     -- Its score: see step_scores.
FROM sides
GROUP BY series_id, track, point, score, gap
HAVING 2 * (median(new_value) - median(old_value)) * sign(gap) >= abs(gap)
