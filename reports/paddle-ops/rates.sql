SELECT * FROM op_failure_rates_v1 SEMI JOIN selected_runs USING (run_id) ORDER BY run_id, kind
