SELECT benchmark, kind, (SELECT count(*) FROM samples AS s WHERE s.run_id = p.run_id) AS samples FROM problems AS p
WHERE severity = 'error'
