"""Who is talking: the communities of a repost network (Vitiugin's thesis, 2023, chapter 3).

`network`, `hashtags`, `profiles` and `countries` are the method. `gathering` reads the posts,
`describing` says what marks each community, `names` keeps what analysts call them, and `service`
is the job.
"""
