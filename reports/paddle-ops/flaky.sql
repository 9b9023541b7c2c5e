SELECT run_id, title, failures FROM op_flaky_v1 SEMI JOIN selected_runs USING (run_id) ORDER BY run_id, line
