-- The selected benchmarks, sweep by sweep.
SELECT * FROM fastdeploy_selected ORDER BY min(position) OVER (PARTITION BY sweep), position
