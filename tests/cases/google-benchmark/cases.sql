SELECT benchmark, kind, count(*) AS lines FROM samples WHERE metric = 'cpu_time' GROUP BY ALL
UNION ALL
SELECT benchmark, kind || ': ' || message, count(*) FROM problems GROUP BY ALL
ORDER BY ALL
