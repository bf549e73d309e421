"""Runs schemathesis against a scratch server: python -m tests.fuzz.api [--postgres] [its options].

No worker runs, and the server may call no host.
"""

import os
import subprocess
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from tests import services, tiny_encoder
from tests.installation import Installation

CHECKS = "not_a_server_error,response_schema_conformance,content_type_conformance"
# The first thing of each kind is the furnished project's. Its own deletion would end the run.
CONFIG = """
[parameters]
"path.project" = "harbour"
"path.id" = 1
"path.number" = 1
"path.post" = "harbour-p0"

[[operations]]
include-name = "DELETE /api/projects/{project}/"
enabled = false
"""


def furnish(encoder):
    """Returns an API token."""
    from django.test import override_settings

    from annotation import accounts, projects
    from jobs.runner import silent
    from learning import predictions, serving, training
    from tests.tocsin import furniture

    def train(project):
        projects.change(project, encoder=encoder)
        version = training.train(project, training.Options(epochs=1), silent)
        predictions.ensure(serving.Served.of(version), project.wordings.all())
        return version

    with override_settings(OUTBOUND_HOSTS=[furniture.HOST]):
        furniture.furnish("harbour", accounts.owner(), train)
    return accounts.new_api_token(accounts.owner(), "schemathesis")


def main(options):
    from tocsin import cli

    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        encoder = str(tiny_encoder.build(folder))
        here = Installation(folder, TOCSIN_ENCODERS=encoder, HF_HUB_OFFLINE="1")
        if "--postgres" in options:
            options.remove("--postgres")
            here.env["DATABASE_URL"] = stack.enter_context(services.postgres())
        os.environ.clear()
        os.environ.update(here.env)
        cli.set_up()
        cli.migrate()
        token = furnish(encoder)
        server = stack.enter_context(here.serving("--no-workers"))
        (folder / "schemathesis.toml").write_text(CONFIG)
        run = ["schemathesis", "run", f"{server.url}/api/schema/", "--checks", CHECKS]
        run += ["--header", f"Authorization: Bearer {token}", *options]
        # Deleting comes last, so that the rest has something to work on.
        rounds = (["--exclude-method", "DELETE"], ["--include-method", "DELETE"])
        return max([subprocess.run(run + each, cwd=folder).returncode for each in rounds])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
