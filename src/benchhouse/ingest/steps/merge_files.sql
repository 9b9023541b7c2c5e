-- Moves a load's files and readings into their tables, in place of those that they replace.
-- Expects the variables loaded_at and forced.

UPDATE stored_files AS f SET size = n.size, mtime_ns = n.mtime_ns, ctime_ns = n.ctime_ns
FROM new_files AS n
WHERE n.outcome = 'unchanged' AND n.file_id = f.file_id;

-- A skipped or failed version of a path says nothing once the path has been read again.
CREATE OR REPLACE TEMP TABLE replaced_files AS
SELECT file_id FROM stored_files
WHERE outcome <> 'loaded' AND path IN (SELECT path FROM new_files)
    OR file_id IN (SELECT unnest([replaces, file_id]) FROM new_files WHERE outcome = 'loaded');

-- The reading that takes over from each replaced one: that of the same execution, else that in the same place.
CREATE OR REPLACE TEMP TABLE successors AS
WITH old AS (
    SELECT o.*, f.file_id AS new_file_id FROM stored_readings AS o JOIN new_files AS f ON f.replaces = o.file_id
),
by_key AS (
    SELECT o.reading_id AS old_id, min(n.reading_id) AS new_id
    FROM old AS o
    JOIN new_readings AS n ON (n.file_id, n.execution_key) = (o.new_file_id, o.execution_key)
    GROUP BY o.reading_id
),
by_place AS (
    SELECT o.reading_id AS old_id, n.reading_id AS new_id
    FROM old AS o
    JOIN new_readings AS n ON n.file_id = o.new_file_id AND n.loader = o.loader AND n.ordinal = o.ordinal
    WHERE o.reading_id NOT IN (SELECT old_id FROM by_key) AND n.reading_id NOT IN (SELECT new_id FROM by_key)
)
SELECT old_id, new_id, o.modified_at, o.removed_at, o.execution_key AS old_key
FROM (FROM by_key UNION ALL FROM by_place)
JOIN old AS o ON o.reading_id = old_id;

UPDATE new_readings AS n
SET modified_at = s.modified_at, removed_at = if(getvariable('forced'), NULL, s.removed_at)
FROM successors AS s
WHERE s.new_id = n.reading_id;

-- A copy that was taken before a file grew still tells of the same execution.
UPDATE stored_readings AS r SET execution_key = n.execution_key
FROM successors AS s
JOIN new_readings AS n ON n.reading_id = s.new_id
JOIN new_files AS f ON f.file_id = n.file_id
JOIN stored_files AS was ON was.file_id = f.replaces AND was.sha256 <> f.sha256
JOIN stored_readings AS o ON o.reading_id = s.old_id
WHERE r.execution_key = s.old_key AND r.occasion = o.occasion AND s.old_key <> n.execution_key;

-- The copies of a file that is forced to another commit, name or time still tell of the same execution.
UPDATE stored_readings AS r SET occasion = n.occasion, evidence = n.evidence
FROM successors AS s
JOIN new_readings AS n ON n.reading_id = s.new_id
JOIN stored_run_readings AS was ON was.reading_id = s.old_id
JOIN stored_run_readings AS twin ON twin.execution_id = was.execution_id
WHERE getvariable('forced') AND r.reading_id = twin.reading_id AND r.execution_key = n.execution_key
    AND r.evidence > 2 AND n.evidence = 3;

-- So do those of one that is forced to another machine.
UPDATE stored_readings AS r
SET given_labels = json_merge_patch(r.given_labels, json_object('machine', n.given_labels ->> 'machine'))
FROM successors AS s
JOIN new_readings AS n ON n.reading_id = s.new_id
JOIN stored_run_readings AS was ON was.reading_id = s.old_id
JOIN stored_run_readings AS twin ON twin.execution_id = was.execution_id
WHERE getvariable('forced') AND r.reading_id = twin.reading_id
    AND (r.given_labels ->> 'machine') <> (n.given_labels ->> 'machine');

-- A rewritten history file repeats the entries of its earlier versions. Those stay where they were first seen.
DELETE FROM new_readings
WHERE NOT getvariable('forced') AND reading_id IN (
    SELECT n.reading_id
    FROM new_readings AS n
    JOIN stored_readings AS o USING (execution_key, occasion, loader)
    JOIN new_files AS nf ON nf.file_id = n.file_id
    JOIN stored_files AS f ON f.file_id = o.file_id AND f.path = nf.path AND f.registry = nf.registry
    WHERE o.samples >= n.samples AND n.joins IS NULL AND o.file_id NOT IN (FROM replaced_files)
        AND (o.evidence < 3 OR coalesce((o.given_labels ->> 'machine') = (n.given_labels ->> 'machine'), true))
);

CREATE OR REPLACE TEMP TABLE merged_files AS
SELECT
    n.* EXCLUDE (replaces),
    coalesce(was.loaded_at, getvariable('loaded_at')) AS loaded_at,
    if(getvariable('forced'), getvariable('loaded_at'), was.forced_at) AS forced_at
FROM new_files AS n
LEFT JOIN stored_files AS was ON was.file_id = n.replaces
WHERE n.outcome <> 'unchanged';

INSERT INTO suppliers SELECT content_id, reading_id FROM stored_readings SEMI JOIN replaced_files USING (file_id);
DELETE FROM stored_readings WHERE file_id IN (FROM replaced_files);
DELETE FROM stored_problems WHERE file_id IN (FROM replaced_files);
DELETE FROM stored_files WHERE file_id IN (FROM replaced_files);
INSERT INTO stored_files BY NAME FROM merged_files;
INSERT INTO stored_readings FROM new_readings;
INSERT INTO stored_problems
FROM new_problems WHERE reading_id IS NULL OR reading_id IN (SELECT reading_id FROM new_readings);
