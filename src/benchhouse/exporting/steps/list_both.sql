-- Lists the files and readings of a warehouse and an export together. Expects the variable forced_at.

CREATE OR REPLACE TEMP TABLE both_readings AS
SELECT *, false AS theirs FROM stored_readings UNION ALL SELECT *, true FROM their_readings;

CREATE OR REPLACE TEMP TABLE both_files AS
SELECT *, false AS theirs FROM stored_files UNION ALL SELECT *, true FROM their_files;

-- --force brings back what was removed only here.
UPDATE both_files SET forced_at = getvariable('forced_at')
WHERE theirs AND getvariable('forced_at') IS NOT NULL AND file_id IN (
    SELECT file_id FROM both_readings WHERE removed_at IS NOT NULL GROUP BY file_id HAVING NOT bool_or(theirs)
);

-- The readings of a path that each side has in a version of its own.
CREATE OR REPLACE TEMP TABLE lone_readings AS
SELECT r.*, f.path, f.length, f.lines, (r.occasion, r.commit_sha, r.given_commit, r.given_run, r.given_labels) AS setting
FROM both_readings AS r
JOIN (
    FROM (FROM both_files WHERE outcome = 'loaded' QUALIFY count(*) OVER (PARTITION BY file_id) = 1)
    QUALIFY count(DISTINCT theirs) OVER (PARTITION BY path) = 2
) AS f USING (theirs, file_id)
QUALIFY count(DISTINCT theirs) OVER (PARTITION BY f.path, setting) = 2;
