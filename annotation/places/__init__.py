"""The places that posts name.

`geonames` and `files` give a gazetteer's entries, and `gazetteers` stores them with the names
that `naming` derives. `matching` finds those names in a text, `mentions` keeps what it finds, and
`corrections` lets people overrule it.
"""
