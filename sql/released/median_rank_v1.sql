-- The k for which the kth smallest and kth largest of n values hold their median with at least 95% confidence.
-- Up to 30 values it is exact, and beyond that it comes from the normal curve. Under 6 values there is none.
-- parameters: n
CASE WHEN n >= 6 THEN CAST(floor((n + 1) / 2 - CASE WHEN n <= 30 THEN 0.97 ELSE 0.98 END * sqrt(n)) AS BIGINT) END
