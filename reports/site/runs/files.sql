SELECT r.run_id, r.path, r.loader, r.counted, f.size_bytes AS size
FROM run_files_v1 AS r
JOIN files_v1 AS f USING (file_id)
QUALIFY row_number() OVER (PARTITION BY run_id ORDER BY NOT counted, r.path, f.size_bytes, file_id) <= 100
ORDER BY run_id, NOT counted, r.path, f.size_bytes, file_id
