-- Errors come first, then warnings.
SELECT *, row_number() OVER (PARTITION BY run_id ORDER BY severity = 'info', severity, path, position, file_id) AS rank
FROM problems_v1
WHERE run_id IS NOT NULL
QUALIFY rank <= 100
ORDER BY run_id, rank
