-- How many rows have each verdict.
SELECT verdict, count(*) AS series
FROM compare_rows
GROUP BY verdict
ORDER BY verdict_order_v1(verdict)
