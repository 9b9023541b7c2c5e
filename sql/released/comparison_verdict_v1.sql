-- What a comparison of two values says. A change counts if it reaches the threshold and has p below 0.05 or, with
-- no p, is over 3 times any known noise: about 2 standard deviations of the difference between two runs.
-- Rounding keeps an exact 5% that arithmetic left at 4.999999999999 on its edge.
-- parameters: base, new, better, failure, p_value, noise_pct, threshold_pct
CASE
    WHEN failure IS NOT NULL THEN 'failed'
    WHEN new IS NULL THEN 'removed'
    WHEN base IS NULL THEN 'added'
    WHEN p_value >= 0.05 THEN 'unchanged'
    WHEN round(abs(pct_change_v1(base, new)), 10) < greatest(threshold_pct, 1e-10) THEN 'unchanged'
    WHEN p_value IS NULL AND abs(pct_change_v1(base, new)) <= 3 * noise_pct THEN 'unchanged'
    ELSE level_verdict_v1(better, new - base)
END
