-- The newest result of each sweep with the most output throughput whose 99th percentiles of TTFT and TPOT are
-- within these limits, in milliseconds. NULL sets no limit. A sweep with no such result has no row.
-- Results with failed requests are passed over.
-- grain: model, tool, machine, setup
-- parameters: max_ttft_ms, max_tpot_ms
SELECT
    model,              -- Model.
    tool,               -- Client that measured.
    machine,            -- The run's machine label.
    setup,              -- Workload and server settings.
    max_concurrency,    -- Limit on open requests; NULL for none.
    request_rate,       -- Requests sent a second; NULL for no limit.
    output_throughput,  -- Generated tokens a second.
    request_throughput, -- Requests a second.
    ttft_p99_ms,        -- 99th percentile of the time to first token.
    tpot_p99_ms,        -- 99th percentile of the time per output token.
    run_id              -- Run that measured it.
FROM llm_serving_v1
WHERE is_newest AND is_complete AND output_throughput IS NOT NULL
    AND (max_ttft_ms IS NULL OR ttft_p99_ms <= max_ttft_ms)
    AND (max_tpot_ms IS NULL OR tpot_p99_ms <= max_tpot_ms)
QUALIFY row_number() OVER (
    PARTITION BY model, tool, machine, setup ORDER BY output_throughput DESC, tpot_p99_ms, run_id, reading_id
) = 1
