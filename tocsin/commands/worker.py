import click

from jobs import service as jobs
from tocsin import supervisor


@click.command("worker")
@click.option(
    "--queue", "queues", multiple=True, type=click.Choice(jobs.queues()), help="Default: all."
)
def command(queues: tuple[str, ...]) -> None:
    """Run only the workers, one for each queue, until Ctrl-C."""
    supervisor.supervise(supervisor.workers(queues or jobs.queues()))
