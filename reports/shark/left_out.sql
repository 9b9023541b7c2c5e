SELECT path, message FROM problems_v1 SEMI JOIN selected_runs USING (run_id) WHERE kind = 'no_role' ORDER BY path
