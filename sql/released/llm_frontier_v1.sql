-- Throughput against latency over each sweep's newest results, and the points that no other beats on both.
-- A sweep is one model, tool, machine and setup under different loads. Results with failed requests are left out.
-- grain: run_id, reading_id, metric
WITH kinds (metric) AS (
    VALUES ('ttft'), ('tpot'), ('e2el')
),
points AS (
    SELECT
        s.*,
        k.metric,
        CASE k.metric WHEN 'ttft' THEN ttft_median_ms WHEN 'tpot' THEN tpot_median_ms ELSE e2el_median_ms END
            AS latency_ms
    FROM llm_serving_v1 AS s
    CROSS JOIN kinds AS k
    WHERE s.is_newest AND s.is_complete
)
SELECT
    run_id,             -- Run that measured it.
    reading_id,         -- The result: see llm_serving.
    model,              -- Model.
    tool,               -- Client that measured.
    machine,            -- The run's machine label.
    setup,              -- Workload and server settings.
    max_concurrency,    -- Limit on open requests; NULL for none.
    request_rate,       -- Requests sent a second; NULL for no limit.
    output_throughput,  -- Generated tokens a second.
    metric,             -- Which latency this row has: ttft, tpot or e2el.
    latency_ms,         -- Its median.
    on_frontier_v1(concat_ws('|', metric, model, tool, machine, setup), output_throughput, latency_ms)
        AS on_frontier  -- Whether no other point of the sweep beats it.
FROM points
WHERE latency_ms IS NOT NULL AND output_throughput IS NOT NULL
