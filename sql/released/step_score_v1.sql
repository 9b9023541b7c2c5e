-- How clearly two adjacent windows of up to width points differ; 0 if they do not.
-- The shorter a level, the more it must differ to matter: by 20% divided by the width. Each side needs 3 points.
-- parameters: width, behind, ahead, mean_before, mean_after, mean_square, noise
CASE WHEN behind < 3 OR ahead < 3 THEN 0e0 ELSE shift_score_v1(
    mean_before,
    mean_after,
    least(behind, width),
    least(ahead, width),
    mean_square - (least(behind, width) * mean_before * mean_before + least(ahead, width) * mean_after * mean_after)
        / (least(behind, width) + least(ahead, width)),
    noise,
    2e-1 / width
) END
