"""The options of every command that reads a file of posts."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from annotation.formats import READABLE
from annotation.reading.columns import NAMES
from annotation.reading.options import DATE_ORDERS, Options, named_columns

_OPTIONS = [
    click.option(
        "--format", "file_format", type=click.Choice(READABLE), help="If it is not recognised."
    ),
    click.option(
        "--column",
        "columns",
        multiple=True,
        metavar="FIELD=NAME",
        help=f"The column that holds a field; FIELD= if none does. Fields: {', '.join(NAMES)}.",
    ),
    click.option("--date-order", type=click.Choice(DATE_ORDERS), help="How to read 01/02/2026."),
    click.option(
        "--time-zone", metavar="ZONE", help="For times that name none. Default: the project's."
    ),
    click.option("--encoding", metavar="NAME", help="If it is not recognised."),
    click.option("--skip-refused", is_flag=True, help="Leave out the rows that can't be read."),
]


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives the command one argument, `options`."""

    @wraps(command)
    def with_options(
        file_format: str | None,
        columns: tuple[str, ...],
        date_order: str | None,
        time_zone: str | None,
        encoding: str | None,
        skip_refused: bool,
        **others: Any,
    ) -> None:
        named = named_columns(columns)
        options = Options(
            file_format or "",
            named,
            date_order or "",
            time_zone or "",
            encoding or "",
            skip_refused,
        )
        command(options=options, **others)

    for option in reversed(_OPTIONS):
        with_options = option(with_options)
    return with_options
