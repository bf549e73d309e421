"""Which area the posts are about, going by the countries, provinces and towns that they name."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from annotation.models import Project, Wording
from annotation.places import mentions, naming, spelling, world
from annotation.places.choosing import Spot
from annotation.places.entries import Entry
from annotation.places.matching import Matcher, Name
from jobs import service as jobs
from jobs.models import Job
from jobs.runner import Report

SAMPLE = 3000  # texts
FEWEST = 3  # texts that must name an area
RIVAL = 0.25  # the share of the leading area's texts that another needs
VAST = 3_000_000  # km²: in a larger country, too many towns share a name
MOST_SUGGESTED = 4


def ask(project: Project) -> Job | None:
    """The job that has the suggestion. It is done again once the posts have doubled."""
    job, texts = jobs.latest("area", project.pk), project.tally.wordings
    if texts and (not job or (not job.active and texts >= 2 * job.params.get("texts", 0))):
        return jobs.request("area", project.pk, texts=texts)
    return job


def run(job: Job, report: Report) -> dict[str, str]:
    """The `area` job."""
    report("Looking for the area that the posts are about", 0)
    return {"areas": of_project(Project.objects.get(pk=job.project_id))}


def of_project(project: Project) -> str:
    """As a person would type it. Blank if the posts name too few places."""
    sample = project.wordings.order_by("digest").values("pk")[:SAMPLE]
    texts = mentions.first_texts(Wording.objects.filter(pk__in=sample))
    return ", ".join(areas([text for _, text in texts], spoken(project)))


def spoken(project: Project) -> list[str]:
    """The languages of more than one text in twenty."""
    counts = project.tally.languages
    return [code for code, texts in counts.items() if texts > sum(counts.values()) / 20]


def areas(texts: Sequence[str], languages: Collection[str] = ()) -> list[str]:
    entries, titles = _world()
    names: dict[str, list[Spot]] = defaultdict(list)
    index = {each.code: number for number, each in enumerate(entries)}
    for entry, key, doubt in naming.names(entries, naming.frequencies(languages)):
        if doubt == naming.Doubt.NONE or entry.level == 0:
            codes = (entry.parent[:2], entry.parent)
            names[key].append(Spot(index[entry.code], codes, entry.level, entry.population))
    matcher = Matcher({key: Name(tuple(spots), 0) for key, spots in names.items()})
    votes: Counter[str] = Counter()
    for text in texts:
        found = (each.key for each in matcher.find(text) if not each.written.islower())
        largest = (max(names[key], key=lambda each: each.population or 0) for key in found)
        votes.update({code for each in largest for code in each.codes})
    countries = world.countries()
    suggested: list[str] = []
    for country in _leading(votes, [code for code in votes if code in countries]):
        parts = [code for code in votes if code[:2] == country != code and code in titles]
        vast = countries[country].size > VAST
        suggested += (vast and _leading(votes, parts)) or [country]
    return [titles[code] for code in suggested]


def _leading(votes: Counter[str], codes: Sequence[str]) -> list[str]:
    ranked = sorted(codes, key=lambda code: -votes[code])[:MOST_SUGGESTED]
    return [code for code in ranked if votes[code] >= max(FEWEST, RIVAL * votes[ranked[0]])]


def _world() -> tuple[list[Entry], dict[str, str]]:
    """Countries, provinces and large towns, each with its vote as `parent`, and what to type."""
    provinces = {each.code: each.name for each in world.areas() if each.level == 1}
    countries = {each.code: each.name for each in world.countries().values()}
    people: Counter[str] = Counter()
    towns = []
    for town in world.large_towns():
        vote = next((code for code in town.codes if code in provinces), town.codes[0])
        people.update(dict.fromkeys((vote, town.codes[0]), town.population))
        towns.append(Entry(str(town.id), town.name, parent=vote, population=town.population))
    wider = [
        Entry(code, name, level, code, population=people[code])
        for level, names in enumerate((countries, provinces))
        for code, name in names.items()
    ]
    shared = Counter(spelling.key(each.name) for each in wider)
    titles = {
        code: name if shared[spelling.key(name)] == 1 and "," not in name else code
        for code, name in provinces.items()
    }
    return wider + towns, countries | titles
