-- Rows name their machine if there are several.
SELECT DISTINCT machine FROM runs_v1 SEMI JOIN compare_rows USING (run_id) ORDER BY machine
