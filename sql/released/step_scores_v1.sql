-- How much each point looks like the first of a new level, judged by 3, 10 and 32 points on each side of it.
-- Narrow windows tell close steps apart and see a large one early; wide ones see a small one through the noise.
-- grain: series_id, track, point
WITH windows AS (
    SELECT
        *,
        point - 1 AS behind,
        count(*) OVER next_32 AS ahead,
        avg(jitter) OVER both_32 AS noise,
        avg(smooth) OVER last_3 AS before_3,
        avg(smooth) OVER next_3 AS after_3,
        avg(smooth * smooth) OVER both_3 AS square_3,
        avg(smooth) OVER last_10 AS before_10,
        avg(smooth) OVER next_10 AS after_10,
        avg(smooth * smooth) OVER both_10 AS square_10,
        avg(smooth) OVER last_32 AS before_32,
        avg(smooth) OVER next_32 AS after_32,
        avg(smooth * smooth) OVER both_32 AS square_32
    FROM history_smoothed_v1
    WHERE abs(smooth) < 1e100  -- Larger numbers overflow when they are squared and summed.
    WINDOW  -- Each is written out because Spark cannot add a frame to a named window.
        last_3 AS (PARTITION BY series_id, track ORDER BY position ROWS BETWEEN 3 PRECEDING AND 1 PRECEDING),
        next_3 AS (PARTITION BY series_id, track ORDER BY position ROWS BETWEEN CURRENT ROW AND 2 FOLLOWING),
        both_3 AS (PARTITION BY series_id, track ORDER BY position ROWS BETWEEN 3 PRECEDING AND 2 FOLLOWING),
        last_10 AS (PARTITION BY series_id, track ORDER BY position ROWS BETWEEN 10 PRECEDING AND 1 PRECEDING),
        next_10 AS (PARTITION BY series_id, track ORDER BY position ROWS BETWEEN CURRENT ROW AND 9 FOLLOWING),
        both_10 AS (PARTITION BY series_id, track ORDER BY position ROWS BETWEEN 10 PRECEDING AND 9 FOLLOWING),
        last_32 AS (PARTITION BY series_id, track ORDER BY position ROWS BETWEEN 32 PRECEDING AND 1 PRECEDING),
        next_32 AS (PARTITION BY series_id, track ORDER BY position ROWS BETWEEN CURRENT ROW AND 31 FOLLOWING),
        both_32 AS (PARTITION BY series_id, track ORDER BY position ROWS BETWEEN 32 PRECEDING AND 31 FOLLOWING)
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
