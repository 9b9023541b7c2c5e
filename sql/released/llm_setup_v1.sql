-- What the results of one serving sweep share, as text: the workload, then the params other than the load.
-- Mean lengths move with the number of prompts, so a named dataset's mean prompt is left out and any other has
-- three binary digits. Where the path stands for the model, it does so here too.
-- parameters: params, dataset, input_len, output_len
concat_ws(
    ' ',
    dataset,
    CASE
        WHEN input_len NOT LIKE '~%' THEN 'in=' || input_len
        WHEN dataset IS NULL OR dataset LIKE 'random%' THEN 'in=~' || TRY_CAST(
            round(TRY_CAST(substring(input_len, 2) AS BIGINT)
                / pow(2, floor(log2(greatest(TRY_CAST(substring(input_len, 2) AS BIGINT), 4))) - 2))
            * pow(2, floor(log2(greatest(TRY_CAST(substring(input_len, 2) AS BIGINT), 4))) - 2) AS BIGINT)
    END,
    'out=' || output_len,
    nullif(trim(replace(replace(replace(translate(regexp_replace(
        regexp_replace(params, '"source":"[^"]*"', '', 'g'),
        '"(tool|backend|streaming|dataset|(in|out)put_len|max_concurrency|request_rate|num_prompts)":"[^"]*"', '', 'g'
    ), '{},', ''), '":"', '='), '""', ' '), '"', '')), ''),
    llm_source_v1(params ->> 'source', params ->> 'max_concurrency', params ->> 'request_rate')
)
