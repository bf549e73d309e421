"""Serviceable requests (Vitiugin and Purohit, 2024): those that a service can act on or answer."""

from annotation.schemes.scheme import Entry

HELP_REQUESTS = [
    Entry(
        "serviceable",
        "Asks for help, supplies or an answer that an emergency service can give, with enough "
        "detail to act on: who needs what, and where.",
        "please help, we need, urgent, send water, can someone, where can we, does anyone know, "
        "trapped at, looking for, no food, when will power return",
        actionable=True,
    ),
    Entry(
        "non-serviceable",
        "Asks for nothing that a service could do: news, opinions, thanks, prayers, complaints "
        "and jokes.",
        "breaking news, death toll, thank you, praying for, video, so sad, government says",
    ),
]
