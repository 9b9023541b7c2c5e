-- The main figures of each serving result, as the tool reported them. llm_serving adds the settings.
-- Milliseconds are scaled in one step, so that a printed 20.09 stays exactly that.
-- grain: run_id, reading_id
WITH fields AS (
    SELECT
        field_id,
        metric || ' ' || statistic AS name,
        CASE WHEN unit = 's' AND metric <> 'duration' THEN 1e3 ELSE 1e0 END * multiplier / divisor AS scale
    FROM stored_fields
    WHERE kind = 'summary' AND statistic IN ('value', 'mean', 'median')
),
numbers AS (
    SELECT r.run_id, r.reading_id, s.series_id, f.name, s.raw_value * f.scale AS value
    FROM stored_samples AS s
    JOIN fields AS f ON f.field_id = s.field_id
    JOIN stored_run_readings AS r ON r.content_id = s.content_id
    WHERE r.counted AND r.loader IN ('serving-console', 'serving-json', 'aiperf')
)
SELECT
    run_id,      -- Run that measured it.
    reading_id,  -- The block or JSON object that it came from: see samples.
    coalesce(min(CASE WHEN name = 'output_throughput value' THEN series_id END), min(series_id))
        AS series_id,  -- The series of output_throughput, else another of this result.
    max(CASE WHEN name = 'completed_requests value' THEN value END) AS completed_requests,  -- Requests that succeeded.
    max(CASE WHEN name = 'failed_requests value' THEN value END) AS failed_requests,  -- Requests that failed, if the tool says.
    max(CASE WHEN name = 'duration value' THEN value END) AS duration_s,  -- Length of the benchmark.
    max(CASE WHEN name = 'request_throughput value' THEN value END) AS request_throughput,  -- Requests a second.
    max(CASE WHEN name = 'request_goodput value' THEN value END) AS request_goodput,  -- Requests a second that met the tool's --goodput limits.
    max(CASE WHEN name = 'output_throughput value' THEN value END) AS output_throughput,  -- Generated tokens a second.
    max(CASE WHEN name = 'total_throughput value' THEN value END) AS total_throughput,  -- Prompt and generated tokens a second.
    max(CASE WHEN name = 'total_input_tokens value' THEN value END) AS total_input_tokens,  -- Prompt tokens.
    max(CASE WHEN name = 'total_output_tokens value' THEN value END) AS total_output_tokens,  -- Generated tokens.
    max(CASE WHEN name = 'ttft mean' THEN value END) AS ttft_mean_ms,  -- Mean time to first token.
    max(CASE WHEN name = 'ttft median' THEN value END) AS ttft_median_ms,  -- Its median.
    max(CASE WHEN name = 'ttft_p99 value' THEN value END) AS ttft_p99_ms,  -- Its 99th percentile.
    max(CASE WHEN name = 'tpot mean' THEN value END) AS tpot_mean_ms,  -- Mean time per output token after the first.
    max(CASE WHEN name = 'tpot median' THEN value END) AS tpot_median_ms,  -- Its median.
    max(CASE WHEN name = 'tpot_p99 value' THEN value END) AS tpot_p99_ms,  -- Its 99th percentile.
    max(CASE WHEN name = 'itl mean' THEN value END) AS itl_mean_ms,  -- Mean time between replies.
    max(CASE WHEN name = 'itl median' THEN value END) AS itl_median_ms,  -- Its median.
    max(CASE WHEN name = 'itl_p99 value' THEN value END) AS itl_p99_ms,  -- Its 99th percentile.
    max(CASE WHEN name = 'e2el mean' THEN value END) AS e2el_mean_ms,  -- Mean time of a whole request.
    max(CASE WHEN name = 'e2el median' THEN value END) AS e2el_median_ms,  -- Its median.
    max(CASE WHEN name = 'e2el_p99 value' THEN value END) AS e2el_p99_ms,  -- Its 99th percentile.
    max(CASE WHEN name = 'server_ttft mean' THEN value END) AS server_ttft_mean_ms,  -- Mean TTFT by FastDeploy's server.
    max(CASE WHEN name = 'server_itl mean' THEN value END) AS server_itl_mean_ms,  -- Mean ITL by FastDeploy's server.
    max(CASE WHEN name = 'server_e2el mean' THEN value END) AS server_e2el_mean_ms,  -- Mean E2EL by FastDeploy's server.
    max(CASE WHEN name = 'decode_speed mean' THEN value END) AS decode_speed_mean,  -- Mean tokens a second of one request.
    max(CASE WHEN name = 'input_length mean' THEN value END) AS input_length_mean,  -- Mean prompt tokens, if the tool says.
    max(CASE WHEN name = 'output_length mean' THEN value END) AS output_length_mean  -- Mean generated tokens, if the tool says.
FROM numbers
GROUP BY run_id, reading_id
