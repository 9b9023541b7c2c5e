-- The exact two-sided p of the Mann-Whitney statistic without ties, for 4 to 20 values a side.
-- It is the same in every warehouse, and a table only because deriving it takes longer than most comparisons.
-- Key: fewer, more, u.
CREATE TABLE stored_exact_p AS
-- How many orderings give each u. These are the coefficients of a Gaussian binomial, so one more value on the
-- smaller side multiplies them by 1 - q^(fewer + more), a difference, and divides by 1 - q^fewer, a running sum.
WITH RECURSIVE counted (fewer, more, u, orderings) AS (
    SELECT 0, more, u, CAST(u = 0 AS BIGINT) FROM range(4, 21) AS sizes (more), range(401) AS statistics (u)
    UNION ALL
    SELECT fewer, more, u, CAST(sum(difference) OVER (PARTITION BY more, u % fewer ORDER BY u) AS BIGINT)
    FROM (
        SELECT
            fewer + 1 AS fewer, more, u,
            orderings - lag(orderings, counted.fewer + 1 + more, 0) OVER (PARTITION BY more ORDER BY u) AS difference
        FROM counted
        WHERE counted.fewer < more
    )
)
SELECT
    CAST(fewer AS BIGINT) AS fewer,  -- Values on the smaller side.
    more,                            -- Values on the other.
    u,                               -- The smaller of the two sides' statistics.
    least(1, 2 * sum(orderings) OVER (sizes ORDER BY u) / sum(orderings) OVER sizes) AS p_value
FROM counted
WHERE fewer >= 4
WINDOW sizes AS (PARTITION BY fewer, more)
QUALIFY 2 * u <= fewer * more
ORDER BY fewer, more, u;
