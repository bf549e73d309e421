class Problem(Exception):
    """Something a person can put right. Its one-line message says what happened and what to do.

    Pages, the API, commands and failed jobs all show the message as it is. Any other exception
    is a bug, and is logged with its traceback.
    """

    def __str__(self) -> str:
        """It may quote the very character that a database or a page can't take."""
        return super().__str__().encode(errors="replace").decode().replace("\0", "?")
