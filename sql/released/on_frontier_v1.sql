-- Whether no other row of the same sweep has more throughput for no more latency, or less latency for no less
-- throughput. It is a window over the query's rows, so leave out those that lack either figure.
-- parameters: sweep, throughput, latency
throughput = max(throughput) OVER (PARTITION BY sweep ORDER BY latency)
AND latency = min(latency) OVER (PARTITION BY sweep ORDER BY throughput DESC)
