-- Each point with the median of the five around it, which removes spikes of one or two points and keeps steps sharp.
-- The ends of a history are mirrored.
-- grain: series_id, track, point
WITH neighbours AS (
    SELECT
        *,
        row_number() OVER history AS point,
        lag(value, 2) OVER history AS back_2,
        lag(value, 1) OVER history AS back_1,
        lead(value, 1) OVER history AS next_1,
        lead(value, 2) OVER history AS next_2
    FROM history_points_v1
    WINDOW history AS (PARTITION BY series_id, track ORDER BY position)
),
mirrored AS (
    SELECT
        *,
        coalesce(back_2, next_2, value) AS a,
        coalesce(back_1, next_1, value) AS b,
        coalesce(next_1, back_1, value) AS c,
        coalesce(next_2, back_2, value) AS d
    FROM neighbours
),
-- The median of five is the median of the point and the middle two of its neighbours. Spark has no rolling median.
middle_two AS (
    SELECT *, greatest(least(a, b), least(c, d)) AS e, least(greatest(a, b), greatest(c, d)) AS f
    FROM mirrored
)
SELECT
    series_id,                                                      -- The series.
    track,                                                          -- Its branch and machine: see timeline.
    position,                                                       -- Place on the branch: see timeline.
    sequence,                                                       -- The point's first run: see timeline.
    point,                                                          -- Place in the history, from 1.
    value,                                                          -- The point as measured.
    greatest(least(e, f), least(greatest(e, f), value)) AS smooth,  -- Median of it and two points on each side.
    jitter_v1(back_2, back_1, value, next_1) AS jitter              -- One estimate of the noise, in the base unit.
FROM middle_two
