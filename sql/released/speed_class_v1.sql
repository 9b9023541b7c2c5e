-- Which of the speed_classes a speed ratio (above 1 is faster) is in, judged by its factor as that is printed.
-- A ratio of exactly 1 is "same". One that is not positive has no class.
-- parameters: ratio
CASE
    WHEN ratio = 1 THEN 'same'
    WHEN ratio > 1 AND speed_factor_v1(ratio) > 10 THEN 'better-3'
    WHEN ratio > 1 AND speed_factor_v1(ratio) > 2 THEN 'better-2'
    WHEN ratio > 1 THEN 'better-1'
    WHEN speed_factor_v1(ratio) >= 10 THEN 'worse-4'
    WHEN speed_factor_v1(ratio) >= 2 THEN 'worse-3'
    WHEN speed_factor_v1(ratio) >= 1.15 THEN 'worse-2'
    WHEN ratio > 0 THEN 'worse-1'
END
