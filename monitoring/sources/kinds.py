"""The table of the kinds of source that can be added. A new one is a module and a line here."""

from collections.abc import Callable, Generator
from typing import NamedTuple

from monitoring.models.sources import Source
from monitoring.sources import bluesky, feed, folder, mastodon, replay
from monitoring.sources.haul import Haul


class Kind(NamedTuple):
    # Checks and tidies a new source's settings, and names it. It calls no one.
    prepare: Callable[[Source], None]
    # One turn. Each haul is stored before the next is asked for, and `source.cursor` follows it.
    read: Callable[[Source], Generator[Haul, None, None]]
    takes: tuple[str, ...]  # the settings that it uses
    sifted: bool = True  # by default. What people hand in must not be thrown out as chatter.


KINDS: dict[str, Kind] = {
    Source.Kind.MASTODON: Kind(mastodon.prepare, mastodon.read, ("address", "terms", "token")),
    Source.Kind.BLUESKY: Kind(bluesky.prepare, bluesky.read, ("address", "terms")),
    Source.Kind.FEED: Kind(feed.prepare, feed.read, ("address",)),
    Source.Kind.FOLDER: Kind(folder.prepare, folder.read, ("address", "options"), sifted=False),
    Source.Kind.REPLAY: Kind(replay.prepare, replay.read, ("file", "speed", "options")),
}
