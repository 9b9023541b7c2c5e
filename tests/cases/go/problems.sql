SELECT path, benchmark, params ->> 'pkg' AS pkg, params ->> 'procs' AS procs, kind, message, min(line) AS line
FROM problems GROUP BY ALL ORDER BY path, line
