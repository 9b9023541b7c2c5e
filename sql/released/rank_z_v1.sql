-- How many standard deviations the smaller Mann-Whitney statistic is from its mean, with the corrections for ties
-- and for continuity. NULL if a side has too few values for a test.
-- parameters: n_base, n_new, u, ties
CASE WHEN NOT is_testable_v1(least(n_base, n_new)) THEN NULL WHEN 2 * u + 1 >= n_base * n_new THEN 0 ELSE
    (n_base * n_new - 2 * u - 1)
    / sqrt((n_base + n_new + 1 - ties / (n_base + n_new) / (n_base + n_new - 1)) * n_base * n_new / 3)
END
