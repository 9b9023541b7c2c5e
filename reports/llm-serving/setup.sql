-- The selected results, each with the title of its sweep and its place on that sweep's frontier.
CREATE OR REPLACE TEMP TABLE serving_selected AS
WITH chosen AS (
    SELECT
        *,
        concat_ws(', ', tool, machine, nullif(setup, '')) AS sweep,
        is_complete AND coalesce(failed_run_id, -1) NOT IN (SELECT run_id FROM selected_runs) AS is_candidate
    FROM llm_serving_v1 AS s
    WHERE (s.run_id, s.series_id) IN (SELECT (run_id, series_id) FROM selected_results)
),
frontier AS (
    SELECT run_id, reading_id, on_frontier_v1((model, sweep), output_throughput, tpot_median_ms) AS on_frontier
    FROM chosen
    WHERE is_candidate AND output_throughput IS NOT NULL AND tpot_median_ms IS NOT NULL
)
SELECT
    *,
    row_number() OVER (
        ORDER BY natural_order_v1(model), model, natural_order_v1(sweep), max_concurrency, request_rate, num_prompts,
            started_at, run, reading_id
    ) AS position
FROM chosen
LEFT JOIN frontier USING (run_id, reading_id);
