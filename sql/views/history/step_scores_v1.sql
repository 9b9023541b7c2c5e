-- How much each point looks like the first of a new level, judged by 3, 10 and 32 points on each side of it.
-- Narrow windows tell close steps apart and see a large one early; wide ones see a small one through the noise.
-- grain: series_id, track, point
WITH windows AS (
    SELECT
        *,
        point - 1 AS behind,
        count(*) OVER (history ROWS BETWEEN CURRENT ROW AND 31 FOLLOWING) AS ahead,
        avg(jitter) OVER (history ROWS BETWEEN 32 PRECEDING AND 31 FOLLOWING) AS noise,
        avg(smooth) OVER (history ROWS BETWEEN 3 PRECEDING AND 1 PRECEDING) AS before_3,
        avg(smooth) OVER (history ROWS BETWEEN CURRENT ROW AND 2 FOLLOWING) AS after_3,
        avg(smooth * smooth) OVER (history ROWS BETWEEN 3 PRECEDING AND 2 FOLLOWING) AS square_3,
        avg(smooth) OVER (history ROWS BETWEEN 10 PRECEDING AND 1 PRECEDING) AS before_10,
        avg(smooth) OVER (history ROWS BETWEEN CURRENT ROW AND 9 FOLLOWING) AS after_10,
        avg(smooth * smooth) OVER (history ROWS BETWEEN 10 PRECEDING AND 9 FOLLOWING) AS square_10,
        avg(smooth) OVER (history ROWS BETWEEN 32 PRECEDING AND 1 PRECEDING) AS before_32,
        avg(smooth) OVER (history ROWS BETWEEN CURRENT ROW AND 31 FOLLOWING) AS after_32,
        avg(smooth * smooth) OVER (history ROWS BETWEEN 32 PRECEDING AND 31 FOLLOWING) AS square_32
    FROM history_smoothed_v1
    WHERE abs(smooth) < 1e100  -- Larger numbers overflow when they are squared and summed.
    WINDOW history AS (PARTITION BY series_id, track ORDER BY position)
),
scored AS (
    SELECT
        *,
        step_score_v1(3, behind, ahead, before_3, after_3, square_3, noise) AS score_3,
        step_score_v1(10, behind, ahead, before_10, after_10, square_10, noise) AS score_10,
        step_score_v1(32, behind, ahead, before_32, after_32, square_32, noise) AS score_32
    FROM windows
)
SELECT
    series_id,                              -- The series.
    track,                                  -- Its branch and machine: see timeline.
    position,                               -- Place on the branch: see timeline.
    sequence,                               -- The point's first run: see timeline.
    point,                                  -- Place in the history, from 1.
    value,                                  -- The point as measured.
    smooth,                                 -- The point without spikes: see history_smoothed.
    score_3 + score_10 + score_32 AS score, -- Standard errors, summed over the widths that see a step; else 0.
    CASE WHEN score_3 > 0 THEN 3 WHEN score_10 > 0 THEN 10 WHEN score_32 > 0 THEN 32 END AS width,  -- The narrowest.
    CASE
        WHEN score_3 > 0 THEN after_3 - before_3
        WHEN score_10 > 0 THEN after_10 - before_10
        WHEN score_32 > 0 THEN after_32 - before_32
    END AS gap                              -- Size of the step at that width, in the base unit.
FROM scored
