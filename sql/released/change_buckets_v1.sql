-- The buckets that change_bucket sorts changes into, in the order that reports list them.
-- grain: bucket
SELECT
    bucket,    -- Name, as change_bucket gives it.
    position,  -- Order in a listing, from 1.
    scale,     -- Order on an axis, from the largest decrease to the largest increase; undefined is last.
    edges      -- The changes that it holds, in words.
FROM (
    VALUES
        ('within_1%', 1, 3, 'above -1% and below 1%'),
        ('increase_1_to_5%', 2, 4, 'from 1% to below 5%'),
        ('increase_above_5_to_10%', 3, 5, 'from 5% to below 10%'),
        ('increase_above_10%', 4, 6, '10% or more'),
        ('decrease_1_to_5%', 5, 2, 'from -1% to above -5%'),
        ('decrease_above_5%', 6, 1, '-5% or less'),
        ('undefined', 7, 7, 'no change can be computed')
) AS buckets (bucket, position, scale, edges)
