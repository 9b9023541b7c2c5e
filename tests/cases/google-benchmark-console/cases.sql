SELECT benchmark, kind, count(*) AS lines FROM samples WHERE metric = 'cpu_time' AND path = 'repeated.txt' GROUP BY ALL
UNION ALL
SELECT benchmark, kind || ': ' || message, count(*) FROM problems WHERE path = 'repeated.txt' GROUP BY ALL
ORDER BY ALL
