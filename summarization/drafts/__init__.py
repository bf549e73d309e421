"""A briefing's posts as prose, written by T5 (Vitiugin's thesis, 2023, section 5.3.3).

`composing` has `t5` write, and keeps the sentences that `checking` finds in the posts. `service` is
the job, and `reading` gives a stored draft to pages, documents and JSON.
"""
