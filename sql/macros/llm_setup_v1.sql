-- What the results of one serving sweep share, as text: the workload, then the params other than the load.
-- The mean lengths of a named dataset move with the number of prompts, so they are left out. Where the path
-- stands for the model, its folder does here.
-- parameters: params, dataset, input_len, output_len
concat_ws(
    ' ',
    dataset,
    CASE WHEN dataset IS NULL OR dataset LIKE 'random%' OR input_len NOT LIKE '~%' THEN 'in=' || input_len END,
    CASE WHEN dataset IS NULL OR dataset LIKE 'random%' OR output_len NOT LIKE '~%' THEN 'out=' || output_len END,
    nullif(trim(replace(replace(replace(translate(regexp_replace(
        regexp_replace(params, '"source":"[^"]*"', '', 'g'),
        '"(tool|backend|streaming|dataset|(in|out)put_len|max_concurrency|request_rate|num_prompts)":"[^"]*"', '', 'g'
    ), '{},', ''), '":"', '='), '""', ' '), '"', '')), ''),
    nullif(regexp_extract(params ->> 'source', '^(.*/)', 1), '')
)
