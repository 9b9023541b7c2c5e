-- Turns executions into runs, and notes in changed_runs those whose samples are no longer the same.

CREATE OR REPLACE TEMP TABLE executions AS
SELECT
    execution_id,
    coalesce(arg_min(given_run_id, (staleness, rank)) FILTER (sets_options), execution_id) AS run_id,
    arg_min(given_run, (staleness, rank)) FILTER (sets_options) AS given_run,
    coalesce(arg_min_null(name, rank), arg_min(path, rank)) AS name,
    coalesce(arg_min(started_at, (evidence, started_at)), min(modified_at)) AS started_at,
    coalesce(arg_min(time_source, (evidence, started_at)), 'mtime') AS time_source,
    coalesce(arg_min(given_commit, (staleness, rank)) FILTER (sets_options), arg_min(commit_sha, rank)) AS commit_sha,
    coalesce(arg_min(given_branch, (staleness, rank)) FILTER (sets_options), arg_min(branch, rank)) AS branch,
    arg_min(given_labels ->> 'machine', (staleness, rank)) FILTER (sets_options) AS given_machine,
    arg_min(path, rank) AS path,
    arg_min(loader, rank) AS loader,
    arg_min(ordinal, rank) AS ordinal,
    min(modified_at) AS modified_at,
    min(loaded_at) AS loaded_at
FROM members
WHERE is_main AND NOT is_removed
GROUP BY execution_id;

CREATE OR REPLACE TEMP TABLE earlier_run_readings AS FROM stored_run_readings;
DELETE FROM stored_run_readings;
INSERT INTO stored_run_readings
SELECT e.run_id, execution_id, m.reading_id, m.file_id, m.content_id, m.path, m.loader, m.rank = 1
FROM members AS m
JOIN executions AS e USING (execution_id)
WHERE m.removed_at IS NULL
QUALIFY row_number() OVER (PARTITION BY e.run_id, m.reading_id ORDER BY m.rank, execution_id) = 1;

DELETE FROM stored_runs;
INSERT INTO stored_runs
WITH offered AS (
    SELECT e.run_id, unnest([m.labels, if(m.sets_options, m.given_labels, '{}')]) AS labels, unnest([2, 1]) AS origin,
        NOT m.is_main AS is_companion, e.path, m.rank, unnest([0, m.staleness]) AS staleness
    FROM members AS m
    JOIN executions AS e USING (execution_id)
),
pairs AS (
    SELECT run_id, key, arg_min(value, (origin, staleness, is_companion, path, rank, value)) AS value
    FROM (
        SELECT * EXCLUDE (labels), unnest(map_entries(labels::JSON::MAP(VARCHAR, VARCHAR)), recursive := true)
        FROM offered
        WHERE labels <> '{}'
    )
    GROUP BY run_id, key
),
labelled AS (
    SELECT
        run_id,
        to_json(map_from_entries(list_sort(list((key, value)))))::VARCHAR AS labels,
        any_value(value) FILTER (key = 'machine') AS machine
    FROM pairs
    GROUP BY run_id
),
joined AS (
    SELECT
        run_id,
        coalesce(min(given_run), min(name)) AS run,
        count(given_run) > 0 AS is_named,
        min((started_at, time_source)) AS start,
        min(commit_sha) AS commit_sha,
        min(branch) AS branch,
        min((path, modified_at, ordinal, loader)) AS origin
    FROM executions
    GROUP BY run_id
)
SELECT
    run_id, run, is_named, start[1], start[2], commit_sha, branch, machine, coalesce(labels, '{}'), origin[1], origin[4],
    row_number() OVER (ORDER BY start[1], origin, run_id) AS sequence
FROM joined
LEFT JOIN labelled USING (run_id)
ORDER BY sequence;

CREATE OR REPLACE TEMP TABLE changed_runs AS
WITH was AS (SELECT run_id, content_id FROM earlier_run_readings WHERE counted),
now AS (SELECT run_id, content_id FROM stored_run_readings WHERE counted)
SELECT DISTINCT run_id FROM ((FROM was EXCEPT ALL FROM now) UNION ALL (FROM now EXCEPT ALL FROM was));

-- A run's id changes when its file grows. A baseline follows it.
UPDATE stored_baselines AS b SET run_id = moved.new_run_id
FROM (
    SELECT was.run_id, min(now.run_id) AS new_run_id
    FROM earlier_run_readings AS was
    LEFT JOIN successors AS s ON s.old_id = was.reading_id
    JOIN stored_run_readings AS now ON now.reading_id = coalesce(s.new_id, was.reading_id)
    WHERE was.run_id IN (SELECT run_id FROM stored_baselines) AND was.run_id NOT IN (SELECT run_id FROM stored_runs)
        AND (was.content_id IS NOT NULL OR s.new_id IS NOT NULL)
    GROUP BY was.run_id
) AS moved
WHERE b.run_id = moved.run_id;
DELETE FROM stored_baselines WHERE run_id NOT IN (SELECT run_id FROM stored_runs);

-- A removed execution keeps its readings, so that its files stay known, and loses everything else.
CREATE OR REPLACE TEMP TABLE emptied AS
SELECT reading_id, content_id, max(removed_at) OVER (PARTITION BY execution_id) AS removed_at
FROM members
WHERE is_removed AND (is_main OR samples > 0);
UPDATE stored_readings AS r SET content_id = NULL, removed_at = e.removed_at
FROM emptied AS e
WHERE e.reading_id = r.reading_id AND (r.content_id IS NOT NULL OR r.removed_at IS NULL);
DELETE FROM stored_problems WHERE reading_id IN (SELECT reading_id FROM emptied);

CREATE OR REPLACE TEMP TABLE unused_contents AS
SELECT content_id
FROM (SELECT content_id FROM suppliers UNION SELECT content_id FROM emptied)
ANTI JOIN stored_readings USING (content_id)
WHERE content_id IS NOT NULL;
