"""The `tocsin` command. Results go to stdout; progress and errors go to stderr."""

import os
import pkgutil
from importlib import import_module
from typing import Any

import click
import django
from django.conf import settings
from django.core.management import call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from jobs.problem import Problem
from tocsin import commands


def set_up() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tocsin.settings")
    django.setup()


def migrate() -> None:
    with FileLock(settings.HOME / "migrate.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)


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
        except (Problem, OSError) as error:
            raise click.ClickException(str(error)) from error
        except OperationalError as error:
            cause = str(error).strip().splitlines()[0]
            raise click.ClickException(f"The database can't be used: {cause}") from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tocsin")
def main() -> None:
    """Label crisis posts, train a model that shows its evidence, and write the briefing."""
    migrate()
