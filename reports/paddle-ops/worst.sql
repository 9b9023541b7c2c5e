-- The ten largest GPU slowdowns of each job. They are picked before names and times are joined, which is much faster.
WITH picked AS MATERIALIZED (
    SELECT run_id, unnest(max_by({reading_id: reading_id, line: line, series_id: series_id, change_pct: raw_value},
        (raw_value, -line), 10), recursive := true)
    FROM op_numbers_v1
    SEMI JOIN selected_runs USING (run_id)
    WHERE clock = 'gpu' AND role = 'change' AND is_last AND raw_value > 0
    GROUP BY run_id
)
SELECT
    p.run_id,
    op_title_v1(e.benchmark, e.params) AS title,
    p.change_pct,
    max(n.raw_value) FILTER (n.role = 'develop') AS develop_ms,
    max(n.raw_value) FILTER (n.role = 'pr') AS pr_ms
FROM picked AS p
JOIN op_numbers_v1 AS n USING (reading_id, line)
JOIN stored_series AS e ON e.series_id = p.series_id
GROUP BY p.run_id, title, p.change_pct, line
ORDER BY p.run_id, p.change_pct DESC, line
