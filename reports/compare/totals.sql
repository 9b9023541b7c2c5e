-- How many rows have each verdict.
SELECT verdict, count(*) AS series
FROM compare_rows
GROUP BY verdict
ORDER BY list_position(['failed', 'regressed', 'removed', 'changed', 'improved', 'added', 'unchanged'], verdict)
