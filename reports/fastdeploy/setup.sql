-- The selected benchmarks, numbered in the natural order of their files' names.
CREATE OR REPLACE TEMP TABLE fastdeploy_selected AS
SELECT
    s.*,
    CASE dataset WHEN 'random' THEN 'Fixed-Length' WHEN 'sharegpt' THEN 'ShareGPT' ELSE dataset END AS dataset_name,
    concat_ws(' ', model, dataset_name, 'in=' || input_len, 'out=' || output_len, server_setup, 'on ' || s.machine)
        AS sweep,
    row_number() OVER (
        ORDER BY natural_order_v1(parse_filename(s.path)), natural_order_v1(s.path), sequence, execution_id
    ) AS position
FROM fastdeploy_summary_v1 AS s
JOIN selected_runs AS r USING (run_id)
WHERE s.series_id IS NULL OR (s.run_id, s.series_id) IN (SELECT (run_id, series_id) FROM selected_results);

SET VARIABLE fastdeploy_machines = (SELECT count(DISTINCT coalesce(machine, '')) FROM fastdeploy_selected);
