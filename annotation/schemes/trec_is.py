"""The information types of TREC Incident Streams (McCreadie, Buntain and Soboroff, 2019).

The six that the track counts as actionable come first, and so get the first keys.
"""

from annotation.schemes.scheme import Entry

TREC_IS = [
    Entry(
        "SearchAndRescue",
        "Asks for someone to be rescued or searched for: people trapped, stranded or missing.",
        "need rescue, trapped, stranded, please help, SOS, stuck on the roof, under the rubble, "
        "send a boat, missing, last seen",
        actionable=True,
    ),
    Entry(
        "GoodsServices",
        "Asks for particular goods or a service: food, water, medicine, blood, shelter, transport.",
        "urgently need, in need of, food and water needed, need blankets, blood needed, "
        "need tents, medical supplies, running out of, need a doctor",
        actionable=True,
    ),
    Entry(
        "MovePeople",
        "Tells people to leave an area, keep away from it, or go to a safe place.",
        "evacuate now, evacuation order, mandatory evacuation, leave immediately, "
        "move to higher ground, avoid the area, take shelter, residents told to leave",
        actionable=True,
    ),
    Entry(
        "EmergingThreats",
        "Reports a danger that is growing or still to come, and could cost lives or do damage.",
        "fire spreading, out of control, river rising, dam may burst, tsunami warning, "
        "risk of landslides, homes threatened, power outage, gas leak, contaminated water, "
        "outbreak, looting",
        actionable=True,
    ),
    Entry(
        "NewSubEvent",
        "Reports a new incident within the emergency that responders have to attend to.",
        "just happened, another explosion, new fire, strong aftershock, bridge collapsed, "
        "shots fired, levee breached, road washed out, suspicious package, hostages",
        actionable=True,
    ),
    Entry(
        "ServiceAvailable",
        "Says that help is on offer: a shelter, food, medical care, transport or a hotline.",
        "shelter open, evacuation centre, hotline, emergency number, free meals, "
        "water distribution, sandbags available, relief camp, rooms available, person finder",
        actionable=True,
    ),
    Entry(
        "InformationWanted",
        "Asks a question about the emergency, or for news of a person or a place.",
        "does anyone know, any news, any update on, is the road open, has anyone heard from, "
        "where can I, what is happening, can someone confirm",
    ),
    Entry(
        "Volunteer",
        "Calls on people to give their time or skills to the response.",
        "volunteers needed, sign up to help, join us, lend a hand, register to volunteer, "
        "help pack relief goods",
    ),
    Entry(
        "Donations",
        "Calls on people to give money or goods, or promotes a fundraiser.",
        "donate, please give, relief fund, fundraiser, appeal, text to donate, "
        "drop off donations, proceeds go to",
    ),
    Entry(
        "FirstPartyObservation",
        "An eyewitness account: what the author sees, hears or is going through.",
        "I can see, just felt, my house, our street, outside my window, we lost power, "
        "I heard, we are safe",
    ),
    Entry(
        "ThirdPartyObservation",
        "Passes on what someone else saw or said is happening on the ground.",
        "witnesses say, residents report, reportedly, according to, my friend says, hearing that",
    ),
    Entry(
        "Official",
        "A statement, warning or update from a government, the police or an emergency service.",
        "officials confirm, police say, state of emergency declared, governor, ministry, "
        "press conference, fire department, official statement",
    ),
    Entry(
        "Factoid",
        "States facts and figures: how many are dead, hurt or displaced, or how much is lost.",
        "death toll rises to, people killed, injured, homes destroyed, acres burned, magnitude, "
        "thousands displaced, percent contained",
    ),
    Entry(
        "Location",
        "Names where the emergency, the damage or the author is: a town, a district, a road.",
        "in the town of, near, km north of, county, district, province, village, highway, street, "
        "downtown, epicentre",
    ),
    Entry(
        "Weather",
        "Gives the weather, now or forecast: rain, wind, heat, or the track of a storm.",
        "forecast, heavy rain, wind gusts, landfall, storm track, rainfall, temperature, mph",
    ),
    Entry(
        "CleanUp",
        "Reports on clearing up, repairing and recovering afterwards.",
        "clean-up begins, clearing debris, rebuilding, repairs, recovery, power restored, "
        "road reopened, mud removed",
    ),
    Entry(
        "OriginalEvent",
        "Reports the emergency itself, as responders already know it, and adds nothing new.",
        "earthquake hits, typhoon strikes, floods hit, wildfire burning, shooting at, explosion in",
    ),
    Entry(
        "News",
        "A headline or a link to the media's running coverage of the emergency.",
        "breaking news, live updates, latest, full story, read more, via, headline, coverage",
    ),
    Entry(
        "MultimediaShare",
        "Shares a photo, a video or a map of the emergency.",
        "photo, video, watch, footage, pictures, map, live stream, aerial view, satellite image",
    ),
    Entry(
        "Hashtags",
        "Carries or announces the hashtags under which the emergency is being reported.",
        "hashtag, use the tag, follow the tag, trending, #earthquake, #flood, #wildfire",
    ),
    Entry(
        "Advice",
        "Tells the public how to stay safe, what to do, or whom to follow for information.",
        "stay safe, stay indoors, safety tips, be prepared, do not drive through, boil water, "
        "what to do, keep lines free",
    ),
    Entry(
        "ContextualInformation",
        "Background that is not about this emergency itself: earlier disasters, history, law.",
        "worst since, years ago, in history, last time, anniversary, compared with, study shows",
    ),
    Entry(
        "Discussion",
        "Talks the emergency over: its causes, who is to blame, politics and rumours.",
        "why did, to blame, government failed, I think, should have, climate change, "
        "politicians, rumour",
    ),
    Entry(
        "Sentiment",
        "Expresses feeling about the emergency: grief, fear, hope, thanks or prayers.",
        "thoughts and prayers, pray for, heartbreaking, so sad, stay strong, rest in peace, "
        "thank you, my heart goes out",
    ),
    Entry(
        "Irrelevant",
        "Has nothing to do with the emergency, or says nothing: chatter, jokes, adverts.",
        "lol, follow me, giveaway, new song, game tonight, for sale, happy birthday",
    ),
]

_REQUESTS = ["GoodsServices", "InformationWanted", "SearchAndRescue"]
_CALLS = ["Donations", "MovePeople", "Volunteer"]
_OTHERS = ["Advice", "ContextualInformation", "Discussion", "Irrelevant", "Sentiment"]
_GROUPS = (
    dict.fromkeys(_REQUESTS, "Request")
    | dict.fromkeys(_CALLS, "CallToAction")
    | dict.fromkeys(_OTHERS, "Other")
)
# As the track's ontology and its run files spell them.
TRACK_IDS = {each.name: f"{_GROUPS.get(each.name, 'Report')}-{each.name}" for each in TREC_IS}
