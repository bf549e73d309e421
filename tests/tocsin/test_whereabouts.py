from tocsin.whereabouts import whereabouts


def test_it_names_the_broker_without_its_password(settings):
    settings.BROKER_URL = "redis://:secret@broker:6379/0"
    assert whereabouts().startswith(str(settings.HOME))
    assert whereabouts().endswith("the broker on broker")
    assert "secret" not in whereabouts()
