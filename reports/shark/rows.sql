-- Each case from the newest selected run that has it. Selecting either file of a pair selects the pair.
SELECT
    c.* EXCLUDE (run_id),
    speed_factor_v1(iree_vs_baseline) AS iree_vs_baseline_factor,
    speed_factor_v1(shark_vs_baseline) AS shark_vs_baseline_factor,
    speed_factor_v1(iree_vs_shark) AS iree_vs_shark_factor,
    r.machine,
    p.iree_path,
    p.shark_path,
    p.baseline_path
FROM shark_comparison_v1 AS c
JOIN shark_pairings_v1 AS p USING (run_id, device)
JOIN runs_v1 AS r USING (run_id)
WHERE p.iree_run_id IN (SELECT run_id FROM selected_runs) OR p.shark_run_id IN (SELECT run_id FROM selected_runs)
QUALIFY row_number() OVER (
    PARTITION BY r.machine, device, shape_type, model, dialect, data_type, batch_size ORDER BY r.sequence DESC
) = 1
ORDER BY shape_type DESC, device, r.machine, lower(model), model, dialect DESC, data_type, batch_size
