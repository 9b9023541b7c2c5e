-- Runs on each side that show a change of this size 4 times in 5, at the two-sided 5% level.
-- 2.8016 is the sum of the normal quantiles of 0.975 and 0.8.
-- parameters: noise_pct, change_pct
CASE WHEN noise_pct < 1e6 * abs(change_pct) THEN
    CAST(greatest(ceil(2 * pow(28016e-4 * noise_pct / change_pct, 2)), 1) AS BIGINT)
END
