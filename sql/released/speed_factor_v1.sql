-- How many times faster or slower a speed ratio is, to two decimals: 2 for both 2.0 and 0.5. NULL unless it is positive.
-- parameters: ratio
round(CASE WHEN ratio >= 1 THEN ratio WHEN ratio > 0 THEN 1 / nullif(ratio, 0) END, 2)
