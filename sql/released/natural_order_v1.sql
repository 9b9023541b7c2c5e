-- A key to sort text by, so that batch_8 comes before batch_16. Letter case is ignored.
-- parameters: text
regexp_replace(regexp_replace(lower(text), '([0-9]+)', '00000000000000\1', 'g'), '0*([0-9]{15})', ' \1', 'g')
