-- The candidates that are steps. For labelled rows, see change_points.
-- Most of the gap must show in the values as measured, and must be left once a steady slope is allowed for.
-- A level must also outlast the number of spikes around it, or it may be just some spikes in a row.
-- grain: series_id, track, point
SELECT
    series_id,          -- The series.
    track,              -- Its branch and machine: see timeline.
    point,              -- First point of the new level.
    sequence,           -- Its first run: see timeline.
    previous_sequence,  -- First run of the point before it.
    earliest_position,  -- First position that counts as the same change, should more data move it.
    latest_position,    -- Last such position.
    before,             -- The old level, in the base unit.
    after,              -- The new level, in the base unit.
    points_since,       -- Points from it on, up to 48.
    score               -- Strength of the evidence: see step_scores.
FROM step_candidates_v1
WHERE 3 * (after - before) * sign(gap) >= 2 * abs(gap)
    AND 3 * jump * sign(gap) >= 2 * abs(gap)
    AND least(points_before, points_after) > spikes
