-- Made by hyperfine 1.15.0: `hyperfine -N -i -r 4 -L delay 0.01,0.02 'sleep {delay}' false --export-json sleep.json`.
SELECT benchmark, params ->> 'delay' AS delay, metric, n, value, basis FROM results
UNION ALL
SELECT benchmark, params ->> 'delay', NULL, NULL, NULL, message FROM problems
ORDER BY ALL
