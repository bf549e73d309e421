import argparse
from pathlib import Path

from benchmarks import scale
from benchmarks.scale import NAME, report, sites, stream, team
from benchmarks.scale.sites import Site


def main() -> None:
    parser = argparse.ArgumentParser(description=scale.__doc__)
    parser.add_argument("step", choices=["build", "requests", "team", "commands", "report"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 100_000, 1_000_000])
    parser.add_argument("--databases", nargs="+", choices=sites.DATABASES, default=sites.DATABASES)
    parser.add_argument("--seed", type=int, default=0, help="of the words and places asked for")
    parser.add_argument("--only", default="", help="the routes with this in their path")
    asked = parser.parse_args()
    with sites.opened(asked.folder.resolve(), asked.databases, asked.sizes) as every:
        for site in every:
            if site.cluster and asked.step in ("requests", "team", "commands"):
                site.sql("VACUUM ANALYZE")  # as PostgreSQL would by itself, minutes after a restore
            match asked.step:
                case "build":
                    build(site, asked.data)
                case "requests":
                    with site.serving() as server:
                        walked = site.inside("requests", server.url, asked.seed, asked.only)
                    site.keep("requests", walked)
                case "team":
                    site.keep("team", team.measure(site))
                case "commands":
                    site.keep("commands", site.inside("commands", site.folder, site.backup))
        if asked.step == "report":
            print(*report.tables(every), sep="\n")


def build(site: Site, data: Path) -> None:
    """Both databases are timed on the import. PostgreSQL then gets the rest from SQLite."""
    if site.cluster:
        site.sql(f"CREATE DATABASE posts{site.size}", site.cluster)
    file = stream.write(site.folder, data, site.size)
    site.run("token")  # which makes the tables
    site.timed("`import`", "import", NAME, file)
    file.unlink()
    if site.cluster:
        site.run("restore", site.backup, "--replace")
    else:
        site.keep("work", site.inside("furnish", data))
        site.run("backup", site.backup)


if __name__ == "__main__":
    main()
