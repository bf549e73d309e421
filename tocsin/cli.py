"""The `tocsin` command. Results go to stdout; progress and errors go to stderr."""

import os
import pkgutil
from importlib import import_module
from typing import Any

import click
import django
from django.db import DatabaseError, OperationalError

from jobs import troubles
from jobs.problem import Problem
from tocsin import commands


def set_up() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tocsin.settings")
    django.setup()


def migrate() -> None:
    from keeping import upgrading  # which needs Django set up

    upgrading.upgrade(tell=lambda line: click.echo(line, err=True))


class Commands(click.Group):
    """Imports only the subcommand that is run, and ends with one line on a known failure."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = pkgutil.iter_modules(commands.__path__)
        return sorted(each.name.rstrip("_").replace("_", "-") for each in modules)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        set_up()
        module = "import_" if cmd_name == "import" else cmd_name.replace("-", "_")
        return import_module(f"{commands.__name__}.{module}").command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when `| head` has read enough
        except click.UsageError as error:
            if not isinstance(error, click.exceptions.NoArgsIsHelpError):
                error.ctx = None  # without it, click prints the cause alone
            raise
        except Exception as error:
            if troubles.disk_is_full(error) and not isinstance(error, Problem):
                raise click.ClickException(troubles.FULL) from error
            if isinstance(error, Problem | OSError):
                raise click.ClickException(str(error)) from error
            # Django has no class of its own for a file that is damaged.
            if isinstance(error, OperationalError) or type(error) is DatabaseError:
                cause = str(error).strip().splitlines()[0]
                raise click.ClickException(f"The database can't be used: {cause}") from error
            raise


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tocsin")
@click.pass_context
def main(ctx: click.Context) -> None:
    """Label crisis posts, train a model that shows its evidence, and write the briefing."""
    if ctx.invoked_subcommand not in ("backup", "restore"):  # which take the database as it is
        migrate()
