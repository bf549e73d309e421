"""The words around a name that tell a place from a person or a thing, as `spelling` folds them."""


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


TOWNS = _words("city town village ciudad cidade ville citta kota lungsod municipality")
KINDS = TOWNS | _words(
    """province provincia region regiao regione district distrito county parish governorate
    department departamento prefecture comuna comune commune municipio concelho circunscricao
    barangay brgy bgy sitio vdc kabupaten"""
)
LEADING_KINDS = _words("barangay brgy bgy sitio kota kabupaten comuna distrito")
FEATURES = _words("island islands river bay lake street avenue road volcano")
OF = _words("of de del da do di du d ng")
PREPOSITIONS = _words(
    """in at near from over across around outside towards toward into through between of hits hit
    en em no na de del da do desde hacia cerca di nel dans vers sa ng bei nach aus ke dari"""
)
# What may stand between a preposition and its place.
BEARINGS = _words(
    """north south east west northern southern eastern western central downtown greater metro
    upper lower rural coastal"""
)
AND = _words("and or y e et und at dan")
TITLES = _words(
    """mr mrs ms dr sr sra sir sec secretary sen senator gov governor mayor pres president
    presidente presidenta minister ministro ministra gen rep atty typhoon hurricane cyclone storm
    bagyong"""
)
# What a hashtag in one case is made of, besides a short name.
IN_HASHTAGS = _words(
    """prayfor pray4 help save rescue relief strong flood floods flooding quake earthquake fire
    fires storm city news alert fuerza forza sismo terremoto incendio sos"""
)
