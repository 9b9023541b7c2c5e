-- After match_files: what each recording table will hold, as merged_<name>.
-- Expects chosen_readings, and the variable whole, which is false for a selection.

-- A selection also brings up to date whatever the warehouse already holds.
DELETE FROM standing_readings
WHERE theirs AND NOT getvariable('whole')
    AND reading_id NOT IN (FROM chosen_readings UNION SELECT heir_id FROM heirs WHERE NOT theirs);

-- A removal on either side holds, unless the file was forced since.
UPDATE standing_readings AS r SET removed_at = greatest(r.removed_at, h.removed_at), content_id = NULL
FROM heirs AS h, both_files AS f
WHERE h.heir_id = r.reading_id AND h.theirs <> r.theirs AND f.theirs = r.theirs AND f.file_id = r.file_id
    AND h.removed_at > coalesce(f.forced_at, '-infinity');

-- A copy that was taken before a file grew still tells of the same execution.
UPDATE standing_readings AS r SET execution_key = moved.new_key
FROM (
    WITH keys AS (
        SELECT execution_key, max(length) AS length
        FROM both_readings JOIN both_files USING (theirs, file_id) GROUP BY execution_key
    ),
    pairs AS (
        SELECT h.occasion, unnest([h.execution_key, n.execution_key]) AS old_key,
            unnest([n.execution_key, h.execution_key]) AS new_key
        FROM heirs AS h JOIN both_readings AS n ON n.reading_id = h.heir_id AND n.theirs <> h.theirs
        WHERE h.execution_key <> n.execution_key
    )
    SELECT occasion, old_key, arg_max(new_key, new.length) AS new_key
    FROM pairs JOIN keys AS old ON old.execution_key = old_key JOIN keys AS new ON new.execution_key = new_key
    WHERE new.length > old.length
    GROUP BY occasion, old_key
) AS moved
WHERE r.execution_key = moved.old_key AND r.occasion = moved.occasion;

-- So does a copy of a file that was forced to another commit, name or time.
UPDATE standing_readings AS r SET occasion = n.occasion, evidence = n.evidence
FROM heirs AS h, both_readings AS n, both_files AS f
WHERE n.reading_id = h.heir_id AND n.theirs <> h.theirs AND f.file_id = n.file_id AND f.theirs = n.theirs
    AND f.forced_at IS NOT NULL AND n.evidence = 3 AND r.evidence > 2
    AND r.execution_key = n.execution_key AND r.occasion = h.occasion;

CREATE OR REPLACE TEMP TABLE standing_files AS
WITH whole AS (
    SELECT file_id
    FROM both_files AS f
    LEFT JOIN both_readings AS r USING (theirs, file_id)
    WHERE registry >= 0
    GROUP BY theirs, file_id
    HAVING NOT theirs OR getvariable('whole') OR bool_and(reading_id IN (SELECT reading_id FROM standing_readings))
)
SELECT * EXCLUDE (winner_id) REPLACE (if(file_id IN (FROM whole), abs(registry), -abs(registry)) AS registry)
FROM (
    -- A skipped or failed version of a path says nothing once the path has been read again.
    FROM both_files
    WHERE NOT theirs OR getvariable('whole') OR file_id IN (SELECT file_id FROM standing_readings)
        OR file_id IN (SELECT winner_id FROM beaten WHERE NOT theirs)
    QUALIFY outcome = 'loaded'
        OR row_number() OVER (PARTITION BY path ORDER BY loaded_at DESC, theirs, outcome = 'loaded') = 1
)
LEFT JOIN (SELECT theirs, file_id, winner_id FROM beaten) USING (theirs, file_id)
WHERE winner_id IS NULL OR file_id IN (SELECT file_id FROM standing_readings)
QUALIFY row_number() OVER (PARTITION BY file_id ORDER BY winner_id NULLS FIRST, theirs) = 1;

CREATE OR REPLACE TEMP TABLE merged_files AS SELECT * EXCLUDE (theirs) FROM standing_files;
CREATE OR REPLACE TEMP TABLE merged_readings AS SELECT * EXCLUDE (theirs) FROM standing_readings;

CREATE OR REPLACE TEMP TABLE merged_problems AS
SELECT * EXCLUDE (theirs)
FROM (SELECT *, false AS theirs FROM stored_problems UNION ALL SELECT *, true FROM their_problems)
WHERE if(
    reading_id IS NULL,
    (theirs, file_id) IN (SELECT (theirs, file_id) FROM standing_files),
    (theirs, reading_id) IN (SELECT (theirs, reading_id) FROM standing_readings WHERE removed_at IS NULL)
);

CREATE OR REPLACE TEMP TABLE merged_commits AS
FROM (FROM stored_commits UNION ALL FROM their_commits)
QUALIFY row_number() OVER (PARTITION BY sha ORDER BY ordered_at DESC, length(parents) DESC) = 1;

CREATE OR REPLACE TEMP TABLE merged_commit_names AS
FROM stored_commit_names UNION ALL FROM their_commit_names ANTI JOIN stored_commit_names USING (name);

CREATE OR REPLACE TEMP TABLE arriving_contents AS
SELECT DISTINCT content_id FROM merged_readings ANTI JOIN stored_readings USING (content_id) WHERE content_id IS NOT NULL;

CREATE OR REPLACE TEMP TABLE leaving_contents AS
SELECT content_id, reading_id FROM stored_readings ANTI JOIN merged_readings USING (content_id) WHERE content_id IS NOT NULL;

CREATE OR REPLACE TEMP TABLE arriving_readings AS
SELECT reading_id, file_id, content_id, samples FROM merged_readings ANTI JOIN stored_readings USING (reading_id);
