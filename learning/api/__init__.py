"""The REST API for trainings, model versions and predictions."""
