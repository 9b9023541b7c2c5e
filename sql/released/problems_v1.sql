-- Failed benchmarks, damaged lines, and files that were passed over.
-- grain: file_id, run_id, position
SELECT
    f.path,       -- File that it is in.
    p.line,       -- Line in that file, from 1; NULL for the file as a whole.
    p.severity,   -- error, warning or info.
    p.kind,       -- damaged, unreadable, skipped, failed, not_finite, or a kind of the format's own.
    p.message,    -- What is wrong.
    r.run_id,     -- Run that it belongs to, if any.
    p.benchmark,  -- Benchmark that it belongs to, if known.
    p.params,     -- That benchmark's settings, as JSON.
    f.file_id,    -- The version of the file: see files.
    p.position    -- Order within that file, from 0.
FROM stored_problems AS p
JOIN stored_files AS f ON f.file_id = p.file_id
LEFT JOIN stored_run_readings AS r ON r.reading_id = p.reading_id
WHERE p.reading_id IS NULL OR r.counted
