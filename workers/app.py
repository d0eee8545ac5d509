"""The Celery app. Its one task carries no work: it tells the worker to look in Postgres."""

from celery import Celery, signals
from celery.worker import state

from wyps._services.core.broker import WAKE_TASK
from wyps._services.core.redis_address import celery_settings
from wyps._workers.runner import Runner


@signals.setup_logging.connect  # type: ignore[untyped-decorator]
def _keep_our_logging(**_: object) -> None:
    """With a receiver for this signal, Celery leaves the handlers and the level alone."""


def is_stopping() -> bool:
    return state.should_stop is not None


def create_app(redis_url: str, runner: Runner) -> Celery:
    app = Celery("wyps")
    # Remote control stays on. Without it, workers can stall for good after Redis is killed.
    app.conf.update(
        **celery_settings(redis_url),
        task_ignore_result=True,
        task_acks_late=True,
        task_reject_on_worker_lost=True,
        worker_prefetch_multiplier=1,
        worker_cancel_long_running_tasks_on_connection_loss=True,
        worker_redirect_stdouts=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_transport_options={"health_check_interval": 5},
    )

    def wake(queue: str) -> None:
        runner.drain()

    app.task(name=WAKE_TASK)(wake)
    return app
