-- The newest 500 problems of each severity.
SELECT p.*, count(*) OVER (PARTITION BY severity) AS total,
    row_number() OVER (PARTITION BY severity ORDER BY r.sequence DESC NULLS FIRST, p.path, position, file_id) AS rank
FROM problems_v1 AS p
LEFT JOIN runs_v1 AS r USING (run_id)
QUALIFY rank <= 500
ORDER BY severity, rank
