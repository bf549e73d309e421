"""The categories that HumAID (Alam et al., 2021) and CrisisNLP derive from UN OCHA's work."""

from annotation.schemes.scheme import Entry

OCHA = [
    Entry(
        "caution_and_advice",
        "Warnings issued or lifted, forecasts, and advice on how to stay safe.",
        "warning, alert, advisory, forecast, prepare, avoid, stay indoors",
    ),
    Entry(
        "displaced_people_and_evacuations",
        "People who have left their homes, are being evacuated, or are in shelters.",
        "evacuated, evacuation, displaced, shelter, homeless, flee",
        actionable=True,
    ),
    Entry(
        "infrastructure_and_utility_damage",
        "Damage to buildings, roads and bridges, and cuts to power, water or communications.",
        "collapsed, destroyed, damaged, road closed, bridge, power outage",
        actionable=True,
    ),
    Entry(
        "injured_or_dead_people",
        "People who were hurt or killed, and casualty counts.",
        "dead, killed, injured, death toll, bodies, casualties",
    ),
    Entry(
        "missing_or_found_people",
        "People who are missing, trapped or searched for, or who have been found.",
        "missing, unaccounted for, last seen, trapped, found alive, looking for",
        actionable=True,
    ),
    Entry(
        "requests_or_urgent_needs",
        "Urgent needs and requests for food, water, medicine, shelter or rescue.",
        "need, urgently, please send, running out, no food, help us",
        actionable=True,
    ),
    Entry(
        "rescue_volunteering_or_donation_effort",
        "Rescue work, relief deliveries, volunteering, donations and offers of help.",
        "rescue, relief, aid, donate, volunteers, supplies, fundraiser",
    ),
    Entry(
        "sympathy_and_support",
        "Prayers, condolences and emotional support.",
        "pray, thoughts, condolences, stay strong, heartbreaking",
    ),
    Entry(
        "other_relevant_information",
        "Useful news about the event that fits no other class.",
        "update, report, satellite image, officials say, live coverage",
    ),
    Entry(
        "irrelevant",
        "Not about the event, or of no use to responders: jokes, adverts, chatter.",
        "lol, follow me, giveaway, new video",
    ),
]
