"""The questions that every project starts with. They name no event and no place."""

from monitoring.questions.query import Query


def _query(name: str, keywords: str, templates: str, examples: str) -> Query:
    parts = keywords.split(","), templates.split(";"), examples.strip().splitlines()
    return Query(name, *(tuple(map(str.strip, part)) for part in parts))


READY = [
    _query(
        "Casualties",
        "dead, killed, injured, wounded, fatalities, victims, death toll, bodies",
        "NUMBER people killed; NUMBER dead and NUMBER injured; death toll rises to NUMBER; "
        "at least NUMBER dead; NUMBER taken to hospital; in critical condition; bodies recovered",
        """
        At least 14 people have died and more than 60 are injured, officials say
        The number of dead has risen to 37 after more bodies were found overnight
        Police confirm three deaths, and eight people are seriously hurt
        Hospitals are treating 120 wounded, 15 of them in intensive care
        Two children are among the victims who have been identified
        """,
    ),
    _query(
        "Damage",
        "damaged buildings, destroyed homes, collapsed, rubble, cracks, roads, bridges, power cut",
        "NUMBER homes destroyed; damage to buildings; the roof collapsed; the bridge is down; "
        "road closed by damage; NUMBER without electricity; structural damage; phone lines are cut",
        """
        Dozens of houses were destroyed and many more are badly damaged
        The church tower and several old buildings have collapsed
        The hospital and two schools have cracked walls and broken windows
        A bridge has fallen and the main road is closed to traffic
        Electricity, water and telephone service are cut in much of the town
        Train services are suspended because the line is damaged
        First photos of the damage to homes, shops and factories
        """,
    ),
    _query(
        "Danger",
        "warning, alert, danger, caution, threat, advisory, precautions",
        "warning issued for LOCATION; alert remains in force; the warning is lifted; "
        "stay away from the area; leave immediately; move to higher ground; how to stay safe",
        """
        Authorities have issued an emergency warning for the coast and nearby towns
        Red alert: residents in the area should leave now
        The alert has been extended to other regions, so stay on guard
        Avoid the area, stay indoors and follow the instructions of the emergency services
        Be prepared: conditions are expected to become dangerous in the next few hours
        Safety advice: what to do to protect yourself and your family
        """,
    ),
    _query(
        "Services",
        "donations, volunteers, relief, aid, shelter, supplies, fundraising, blood donors",
        "donate to help the victims; volunteers are needed; collection point for supplies; "
        "a shelter is open at LOCATION; give blood; free meals and beds; text NUMBER to donate",
        """
        You can help those affected by donating to the Red Cross relief fund
        Volunteers are wanted to sort and hand out food, water and clothes
        Hospitals need blood donors, please go to the nearest donation centre
        We are collecting blankets and hygiene kits, bring them to the town hall
        Free accommodation and meals are offered to families who lost their homes
        Doctors, nurses and psychologists who can volunteer should call this number
        """,
    ),
    _query(
        "Missing people",
        "missing, trapped, unaccounted for, search and rescue, survivors",
        "NUMBER still missing; trapped under the rubble; last seen in LOCATION; found alive; "
        "no news of my family",
        """
        Rescuers are still searching for 20 people who are missing
        A family is trapped inside their house and can't get out
        Has anyone seen my brother? We have not heard from him since yesterday
        A woman was pulled out alive after two days
        """,
    ),
    _query(
        "Needs",
        "urgent need, shortage, drinking water, food, medicine, tents",
        "we urgently need; running out of food; no clean water; no aid has arrived; "
        "please send help to LOCATION",
        """
        We have had no food or drinking water for three days, please help us
        The clinic is running out of medicine and fuel
        Families are sleeping outside and need tents and blankets
        No aid has reached our village yet
        """,
    ),
    _query(
        "Evacuations",
        "evacuated, evacuation, displaced, homeless, evacuees",
        "NUMBER people evacuated; ordered to evacuate; forced from their homes; "
        "staying in evacuation centres; allowed to return home",
        """
        More than 5,000 residents have been evacuated from their homes
        A mandatory evacuation has been ordered for three districts
        Hundreds of displaced families are spending the night in schools and gyms
        Evacuees may go back to their neighbourhoods from tomorrow
        """,
    ),
    _query(
        "Weather",
        "forecast, rainfall, wind speed, storm, temperature, snow, heat",
        "winds of NUMBER km/h; NUMBER mm of rain; expected to make landfall; "
        "more rain is forecast; the storm is weakening",
        """
        Heavy rain and strong winds are forecast for tonight and tomorrow
        The storm is moving west with gusts of up to 180 km/h
        Some 200 mm of rain fell in the last 24 hours
        Hot, dry and windy weather will last until the weekend
        """,
    ),
    _query(
        "Flooding",
        "flood, water level, river, dam, storm surge, under water",
        "the river has burst its banks; water is rising; streets are flooded; "
        "expected to peak at NUMBER metres",
        """
        The river is two metres above its usual level and still rising
        Whole streets are under water, and it is coming into the houses
        The dam is overflowing and its gates have been opened
        The flood water has begun to go down
        """,
    ),
    _query(
        "Tremors",
        "magnitude, epicentre, aftershock, tremor, seismic",
        "magnitude NUMBER earthquake; at a depth of NUMBER km; epicentre near LOCATION; "
        "a strong aftershock",
        """
        A magnitude 6.1 earthquake struck 30 km off the coast, at a depth of 10 km
        Another strong aftershock was felt a few minutes ago
        Seismologists have recorded more than 200 tremors since this morning
        """,
    ),
    _query(
        "Official response",
        "government, minister, mayor, army, civil protection, state of emergency",
        "declares a state of emergency; troops are deployed; the president visits LOCATION; "
        "emergency funds approved; an inquiry is opened",
        """
        The government has declared a state of emergency in the region
        The army is sending 500 soldiers and helicopters to the affected area
        The mayor will give a press conference on the response at noon
        The minister announced emergency funding for reconstruction
        """,
    ),
]

# What fills a crisis's stream and informs nobody.
CHATTER = (
    "My thoughts and prayers are with the victims and their families",
    "So sad, my heart goes out to everyone affected by this tragedy",
    "God bless you all, stay strong",
    "Rest in peace, our deepest condolences",
    "Thank you to all the heroes, we are so proud of you",
    "I can't believe this is happening, I am so scared",
    "Oh my god, how terrible",
    "Shame on the politicians and the media, this is disgusting",
    "Haha that is so funny",
    "Good morning everyone, have a nice day",
    "Follow me and check out my new video",
    "What a great game last night",
)
