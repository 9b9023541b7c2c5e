-- The geometric mean of oneDNN's speedups at each batch size, over the models that were timed both ways.
-- grain: run_id, batch_size
SELECT
    run_id,                                                           -- Run that measured them.
    batch_size,                                                       -- Inputs per inference call.
    exp(avg(ln(CASE WHEN speedup > 0 THEN speedup END))) AS speedup,  -- Above 1 means oneDNN is faster.
    count(speedup) AS models,                                         -- Models in the mean.
    count(*) - count(speedup) AS unmatched                            -- Models that were tried and have no speedup.
FROM onednn_speedup_v1
GROUP BY run_id, batch_size
