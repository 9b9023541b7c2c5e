-- What the bulk tables must hold. A run's results stand as long as its samples and their definition do.
CREATE OR REPLACE TEMP TABLE wanted_keys AS
SELECT 'stored_samples' AS name, content_id AS key, 0::BIGINT AS stamp, max(samples) AS rows, min(sequence) AS place
FROM stored_readings
LEFT JOIN (SELECT reading_id, sequence FROM stored_run_readings JOIN stored_runs USING (run_id)) USING (reading_id)
WHERE content_id IS NOT NULL
GROUP BY content_id
UNION ALL
SELECT
    'stored_results',
    run_id,
    CAST(md5_number_lower(
        string_agg(r.content_id, ' ' ORDER BY r.content_id)
        || (SELECT md5(sql) FROM stored_definitions WHERE name = 'computed_results_v1')
    ) >> 11 AS BIGINT),
    sum(samples),
    min(sequence)
FROM stored_run_readings AS r
JOIN stored_readings USING (reading_id)
JOIN stored_runs USING (run_id)
WHERE counted AND r.content_id IS NOT NULL
GROUP BY run_id;
