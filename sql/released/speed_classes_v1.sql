-- The seven classes that speed_class gives, and "same", from fastest to slowest, in words.
-- grain: speed_class
SELECT
    position,     -- Order in a legend, from 1.
    speed_class,  -- Name of the class.
    meaning       -- The ratios that it covers.
FROM (
    VALUES
        (1, 'better-3', 'over 10x faster'),
        (2, 'better-2', 'over 2x faster, up to 10x'),
        (3, 'better-1', 'up to 2x faster'),
        (4, 'same', 'exactly as fast'),
        (5, 'worse-1', 'under 1.15x slower'),
        (6, 'worse-2', '1.15x slower, to under 2x'),
        (7, 'worse-3', '2x slower, to under 10x'),
        (8, 'worse-4', '10x slower or more')
) AS classes (position, speed_class, meaning)
