"""A project that has one of everything that a URL can name."""

from django.core.files.uploadedfile import SimpleUploadedFile

from annotation import accounts, flags, imports, ingest, projects, team
from annotation.models import Role
from annotation.records import Record
from annotation.schemes import Entry
from jobs import service as jobs
from jobs.runner import silent
from monitoring.models.communities import Network
from monitoring.sources import service as sources
from monitoring.tracking import rejected
from monitoring.tracking import service as tracking
from monitoring.triage import webhooks
from summarization import briefings, recipes
from summarization.drafts.models import Draft
from tests import story
from tests.conftest import join
from tests.frontend import findings
from tests.monitoring.tracking import streams

HOST = "127.0.0.1:9"  # for settings.OUTBOUND_HOSTS. No worker runs, so nothing calls it.
MASTODON_TOKEN = "token-that-nobody-sees"


def furnish(slug, manager, train):
    """By name, each thing or its id. Its posts' texts and ids hold the slug."""
    project = projects.create(slug, manager, [Entry(name) for name in story.PHRASES])
    records = story.records(9) + story.records(3, split="test", first=9)
    records += story.records(3, labelled=False, first=12)
    for record in records:
        record.id, record.text = f"{slug}-{record.id}", f"{record.text} #{slug}"
    ingest.store(project, records)
    member, post = join(project, f"{slug}-helper", Role.ANNOTATOR), project.posts.earliest("pk")
    flags.add(member, post, "Which class?")
    version = train(project)
    findings.note(project, post=post.external_id)

    edition = briefings.write_now(project, recipes.make(project), silent, "Morning")
    Draft.objects.create(edition=edition, clustered=False, paragraphs=[], dropped={})
    sub_event = edition.sections.first().sub_events.create(name=slug, weight=1, posts=1)
    tracking.start(project, streams.seeds(), use_encoder=False)
    miss = Record("missed", f"Nice weather #{slug}")
    rejected.add(project, [rejected.row(project, rejected.key(miss), miss, -1)])
    counts = dict.fromkeys(["accounts", "posts", "reposts"], 2)
    kept = {"kept_accounts": 2, "kept_reposts": 2, "found": 1, "pruned": False, "modularity": 0}
    network = Network.objects.create(project=project, asked={}, **counts, **kept)
    community = network.communities.create(
        number=1, languages=[], countries=[], scored=0, flows=(2, 0), reposted=2, **counts
    )
    invitation, link = team.invite(project, Role.VIEWER, 1, "")
    accounts.new_api_token(manager, slug)
    upload = SimpleUploadedFile("more.csv", f"text\nRoad closed #{slug}\n".encode())
    return {
        "project": project,
        "class": project.classes.first(),
        "post": post,
        "post_id": post.external_id,
        "member": member,
        "version": version.number,
        "job": jobs.request("refit", project.pk),
        "import": imports.receive(project, manager, upload),
        "briefing": edition.briefing,
        "edition": edition,
        "sub_event": sub_event,
        "source": sources.add(project, "mastodon", f"http://{HOST}", [slug], MASTODON_TOKEN),
        "rejected": project.rejected_posts.get(),
        "webhook": webhooks.configure(project, f"http://{HOST}/alerts"),
        "question": project.questions.create(slug=slug, name=f"#{slug}", keywords=["water"]).slug,
        "correction": project.place_corrections.create(
            wording=post.wording, key="just", written="Just"
        ),
        "community": community,
        "invitation": invitation,
        "invitation_secret": link.split("/")[2],
        "link": accounts.sign_in_link(member.user, "").split("/")[2],
        "token": manager.api_tokens.latest("pk"),
    }
