"""From a file's bytes to checked records, without touching the database.

`sources` unpacks and decodes; `tables` and `json_values` cut the text into rows; an entry of
`annotation.formats` turns each row into Tocsin's fields; `checking` makes those a record.
`reader` drives them all.
"""
