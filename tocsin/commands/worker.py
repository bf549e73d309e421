import click

from jobs import service as jobs
from tocsin import supervisor
from tocsin.whereabouts import whereabouts


@click.command("worker")
@click.option(
    "--queue", "queues", multiple=True, type=click.Choice(jobs.queues()), help="Default: all."
)
def command(queues: tuple[str, ...]) -> None:
    """Run only the workers, one for each queue, until Ctrl-C."""
    workers = supervisor.workers(queues or jobs.queues())
    names = ", ".join(each.queue for each in workers)
    click.echo(f"Working on {names}, with the data in {whereabouts()}. Ctrl-C stops it.", err=True)
    supervisor.supervise(workers)
