-- Made by Go 1.26.3 on two small packages: `go test -run '^$' -bench . -benchmem -benchtime 1000x ./...`,
-- with `-count 3` (plain.txt) and with `-v -count 2` (verbose.txt).
SELECT r.path, benchmark, params ->> 'pkg' AS pkg, params ->> 'procs' AS procs, n, value * 1e9 AS ns, basis, machine
FROM results JOIN runs AS r USING (run_id)
WHERE metric = 'time'
ORDER BY ALL
