-- Each model and batch size from each machine's newest selected run that tried it.
CREATE OR REPLACE TEMP TABLE onednn_tried AS
SELECT s.*, r.machine, r.run, r.started_at, r.labels
FROM onednn_speedup_v1 AS s
JOIN selected_runs AS r USING (run_id)
QUALIFY row_number() OVER (PARTITION BY r.machine, model, batch_size ORDER BY r.sequence DESC) = 1;
