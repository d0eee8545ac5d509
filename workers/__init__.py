"""The Celery workers: thin tasks that run the jobs which the services define."""
