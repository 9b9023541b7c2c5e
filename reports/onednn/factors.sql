-- How many times faster or slower, for the charts.
SELECT machine, model, batch_size, speedup, speed_factor_v1(speedup) AS factor
FROM onednn_tried
WHERE speedup > 0
ORDER BY machine, model, batch_size
