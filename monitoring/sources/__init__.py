"""Live posts.

Each kind of source reads its service and yields a `Haul`, without writing anything. `turns` runs
the kinds as jobs, `intake` commits each haul with its cursor, and `arrivals` has the model read it.
"""
