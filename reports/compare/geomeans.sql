-- Each metric over all the selected runs.
SELECT * FROM compare_geomeans_v1('compare_rows') WHERE matched > 1 LIMIT 100
