"""What needs action now.

`feed` ranks its `candidates` by `urgency`, and `handling` is what people do with an item. `alerts`
decides what a webhook announces, and `delivering` sends it.
"""
