-- Each version of each path that a load has seen.
-- grain: file_id
SELECT
    file_id,    -- Id of this version of the path.
    path,       -- Relative to the warehouse's folder if it is inside it.
    size AS size_bytes,  -- Bytes on disk.
    make_timestamp(mtime_ns // 1000) AS modified_at,  -- Modification time in UTC.
    sha256,     -- Hash of the decompressed content; NULL if it was not read.
    loader,     -- Loaders that read it, separated by commas.
    outcome,    -- loaded, skipped, failed, or archive: its members have rows of their own.
    loaded_at   -- When it was first loaded, in UTC.
FROM stored_files
