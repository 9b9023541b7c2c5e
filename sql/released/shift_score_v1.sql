-- The distance between two levels in standard errors; 0 if it is below 4, or below min_share of the first level.
-- wander is the variance of the smoothed values about their own level. Smoothing leaves about a third of the
-- variance, hence the 3. The last term keeps the score of a series without noise finite.
-- parameters: level_1, level_2, points_1, points_2, wander, noise, min_share
CASE
    WHEN abs(level_2 - level_1) <= min_share * abs(level_1) THEN 0e0
    ELSE coalesce(nullif(greatest(4e0, abs(level_2 - level_1) / nullif(sqrt(
        (3 * greatest(wander, 0e0) + noise * noise + 1e-8 * (level_1 * level_1 + level_2 * level_2))
        * (1e0 / points_1 + 1e0 / points_2)
    ), 0)), 4e0), 0e0)
END
