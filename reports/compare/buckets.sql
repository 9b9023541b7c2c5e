-- How many of the series that both sides measured fall in each bucket of change.
SELECT b.edges, count(c.bucket) AS series
FROM change_buckets_v1 AS b
LEFT JOIN (
    SELECT change_bucket_v1(change_pct) AS bucket FROM compare_rows WHERE base IS NOT NULL AND new IS NOT NULL
) AS c USING (bucket)
GROUP BY b.edges, b.scale
ORDER BY b.scale
