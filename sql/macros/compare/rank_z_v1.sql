-- How many standard deviations the smaller Mann-Whitney statistic is from its mean, with the corrections for ties
-- and for continuity. NULL with under 4 values a side, where no ordering would be significant for equal sides.
-- parameters: n_base, n_new, u, ties
CASE WHEN least(n_base, n_new) < 4 THEN NULL WHEN 2 * u + 1 >= n_base * n_new THEN 0 ELSE
    (n_base * n_new - 2 * u - 1)
    / sqrt((n_base + n_new + 1 - ties / (n_base + n_new) / (n_base + n_new - 1)) * n_base * n_new / 3)
END
