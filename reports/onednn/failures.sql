SELECT benchmark AS model, params ->> 'batch_size' AS batch_size, params ->> 'onednn' AS onednn, message, p.path, line
FROM problems_v1 AS p
JOIN selected_runs AS r USING (run_id)
WHERE (params ->> 'onednn') IS NOT NULL
ORDER BY r.sequence DESC, line
