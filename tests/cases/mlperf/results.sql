-- The inputs were written by LoadGen 6.0.17 for a system that only sleeps.
SELECT benchmark, params ->> 'scenario' AS scenario, metric, value, mean, unit, better
FROM results
WHERE metric IN ('token_throughput', 'tpot', 'ttft_p90_estimate', 'query_latency_p99', 'query_latency_p99_estimate')
ORDER BY ALL
