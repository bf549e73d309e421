"""A service's refusal of a request, in plain words."""

from jobs.problem import Problem
from monitoring.hosts import Reply


class Wait(Problem):
    """A service's refusal, with how long it asks to be left alone."""

    def __init__(self, message: str, seconds: float) -> None:
        super().__init__(message)
        self.seconds = seconds


def refusal(host: str, status: int, seconds: float) -> Wait:
    if status == 429:
        cause, seconds = "asks for fewer requests", seconds or 60
    elif status in (401, 403):
        cause = "does not let this server in"
    elif status in (404, 410):
        cause = "has nothing at this address"
    else:
        cause = "is having trouble" if status >= 500 else "refused the request"
    advice = "" if status == 429 or status >= 500 else " Check the source's address."
    return Wait(f"{host} {cause} (HTTP {status}).{advice}", seconds)


def require_success(host: str, reply: Reply) -> None:
    if reply.status != 200:
        raise refusal(host, reply.status, reply.retry_after)
