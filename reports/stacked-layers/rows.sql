-- Latency estimates and one-layer energy in one table, each from each machine's newest selected run that has it.
WITH measured AS (
    SELECT * FROM stacked_latency_v1
    UNION ALL BY NAME
    SELECT run_id, 'energy' AS mode, model, device, energy_j, below_resolution FROM inference_energy_v1 WHERE depth = 1
)
SELECT m.* EXCLUDE (run_id), r.run, r.started_at, r.machine
FROM measured AS m
JOIN selected_runs AS r USING (run_id)
QUALIFY row_number() OVER (PARTITION BY r.machine, mode, model, device ORDER BY r.sequence DESC) = 1
ORDER BY list_position(['single', 'batch', 'first_batch', 'async', 'energy'], mode), model, device, r.machine
