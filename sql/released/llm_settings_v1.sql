-- A serving benchmark's params without those that come from its outcome, which a failed one may lack: the lengths,
-- and SGLang's number of prompts.
-- parameters: params
regexp_replace(
    CASE WHEN params LIKE '%"tool":"sglang"%' THEN regexp_replace(params, '"num_prompts":"[^"]*",', '') ELSE params END,
    '"(in|out)put_len":"[^"]*",', '', 'g'
)
