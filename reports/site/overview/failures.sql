-- The first error of each selected run, and of each file whose newest version gave no run.
WITH newest_files AS (
    SELECT file_id FROM files_v1 QUALIFY row_number() OVER (PARTITION BY path ORDER BY loaded_at DESC, modified_at DESC, file_id) = 1
),
firsts AS (
    SELECT p.*, r.sequence
    FROM problems_v1 AS p
    LEFT JOIN selected_runs AS r USING (run_id)
    WHERE p.severity = 'error' AND (r.run_id IS NOT NULL OR p.run_id IS NULL AND p.file_id IN (FROM newest_files))
    QUALIFY row_number() OVER (PARTITION BY coalesce(p.run_id, p.file_id) ORDER BY p.path, position, file_id) = 1
)
SELECT *, count(*) OVER () AS total FROM firsts ORDER BY sequence DESC NULLS FIRST, path, file_id LIMIT 8
