-- Every history by name, those of one point last, with a sketch of it: the medians of up to 20 stretches.
WITH stretches AS (
    SELECT series_id, track, (v.point - 1) * 20 // h.points AS stretch, median(v.value) AS middle
    FROM history_values AS v
    JOIN history_list AS h USING (series_id, track)
    WHERE h.points > 1
    GROUP BY ALL
),
sketches AS (SELECT series_id, track, list(middle ORDER BY stretch) AS sketch FROM stretches GROUP BY ALL)
FROM history_list
LEFT JOIN sketches USING (series_id, track)
ORDER BY points = 1, benchmark, params, metric, series_id, track
