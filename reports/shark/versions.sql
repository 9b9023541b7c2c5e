-- What version_info.txt said about the selected runs.
SELECT regexp_replace(key, '_version$', '') AS name, string_agg(DISTINCT value, ', ' ORDER BY value) AS version
FROM (
    SELECT unnest(map_entries(labels::JSON::MAP(VARCHAR, VARCHAR)), recursive := true)
    FROM selected_runs
    WHERE run_id IN (SELECT unnest([iree_run_id, shark_run_id]) FROM shark_pairings_v1)
)
WHERE ends_with(key, '_version')
GROUP BY name
ORDER BY name
