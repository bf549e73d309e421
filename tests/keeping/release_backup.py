"""Stores a backup of the demo as this release makes it, which every later one must restore.

python -m tests.keeping.release_backup 0.1.0
"""

import os
import sys
import tempfile
from pathlib import Path

from tocsin import cli


def main(version):
    from django.core.files.uploadedfile import SimpleUploadedFile

    from annotation import accounts, imports, leases, projects, saving
    from jobs import runner
    from jobs.models import Job
    from keeping import erasing
    from keeping.backups import making
    from keeping.selecting import Selection
    from monitoring.tracking import service as tracking
    from summarization import briefings, recipes
    from tests import story
    from tocsin import demo

    cli.migrate()
    demo.install(accounts.owner())
    project = projects.named(demo.SLUG)
    manager, posts = project.members.get(), list(project.posts.order_by("pk")[:50])
    runner.run(Job.objects.get(kind="poll").pk)
    saving.save(manager, posts[0], project.active_classes()[:1], None)
    leases.take(manager)
    [extra] = story.add(project, "A post that is deleted")
    erasing.request(project, Selection([extra.external_id]))
    briefings.write_now(project, recipes.default(project), runner.silent, "Morning")
    tracking.start(project, [each.text for each in posts], use_encoder=False)
    imports.receive(project, manager.user, SimpleUploadedFile("more.txt", b"Not yet imported"))
    print(making.make(Path(__file__).with_name("releases") / f"{version}.zip").path)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        for name in ("DATABASE_URL", "TOCSIN_FILES"):
            os.environ.pop(name, None)
        # A key that is given is not put into the backup.
        os.environ |= {"TOCSIN_HOME": home, "TOCSIN_SECRET_KEY": "none"}
        cli.set_up()
        Path(__file__).with_name("releases").mkdir(exist_ok=True)
        main(sys.argv[1])
