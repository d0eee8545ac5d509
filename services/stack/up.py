"""The whole platform in the foreground."""

import os
import socket
import sys
from dataclasses import dataclass, replace
from typing import Any

import psycopg

from wyps._events import jobs
from wyps._services.competitions.demo import CLUB, ROUND_ROBIN, start_demo
from wyps._services.core import schema
from wyps._services.core.backend import Backend
from wyps._services.core.job_kinds import URGENT, ping_kind
from wyps._services.core.refusals import CannotRun
from wyps._services.core.settings import Settings
from wyps._services.stack import parts, ports, servers
from wyps._services.stack.folder import DataFolder
from wyps._services.stack.redis import why_not_answering
from wyps._services.stack.sizing import Pool
from wyps._services.stack.supervisor import Supervisor, stop_leftovers


@dataclass(frozen=True)
class Plan:
    host: str
    port: int
    public_url: str | None
    web_processes: int
    bot_workers: int | Pool
    demo: bool


def run(folder: DataFolder, plan: Plan) -> None:
    with folder.claimed():
        leftovers = folder.recall("running").get("processes", [])
        stop_leftovers(leftovers)
        with ports.listen(plan.host, plan.port, patience=3 if leftovers else 0) as listener:
            running: dict[str, Any] = {"url": ports.local_url(listener), "pid": os.getpid()}
            running["public_url"] = plan.public_url

            def record(processes: list[dict[str, Any]]) -> None:
                folder.remember("running", running | {"processes": processes})

            record([])
            try:
                with Supervisor(record) as supervisor:
                    settings = _start_servers(supervisor, folder, plan)
                    running.update(database_url=settings.database_url, redis_url=settings.redis_url)
                    _start_platform(supervisor, settings, listener, plan)
                    supervisor.run_until_stopped()
            finally:
                folder.forget("running")


def _start_servers(supervisor: Supervisor, folder: DataFolder, plan: Plan) -> Settings:
    database_url = os.environ.get("WYPS_DATABASE_URL") or servers.start_postgres(supervisor, folder)
    schema.prepare(database_url)
    if not (redis_url := os.environ.get("WYPS_REDIS_URL")):
        redis_url = servers.start_redis(supervisor, folder)
    elif cause := why_not_answering(redis_url):
        raise CannotRun(f"cannot use the Redis in WYPS_REDIS_URL: {cause}")
    return Settings(database_url, redis_url, folder.path, plan.public_url)


def _start_platform(
    supervisor: Supervisor, settings: Settings, listener: socket.socket, plan: Plan
) -> None:
    url = ports.local_url(listener)
    address = plan.public_url or url
    bots = plan.bot_workers
    count, pool = (1, bots) if isinstance(bots, Pool) else (bots, None)
    queues = parts.queues_to_serve(settings, count)
    # Mail needs an address for its links, even if it is only the local one.
    linked = replace(settings, public_url=address)
    supervisor.start(*(parts.worker(linked, queue, pool) for queue in queues))
    supervisor.start(parts.web(settings, listener, plan.web_processes))
    with psycopg.connect(settings.database_url, autocommit=True) as connection:
        pings = [jobs.Request(ping_kind(queue), queue, "", 0, URGENT, 0) for queue in queues]
        jobs.enqueue(connection, pings)
        kinds = [ping.kind for ping in pings]
        supervisor.wait_until(lambda: not jobs.backlog(connection, kinds).jobs, "the workers")
    supervisor.wait_until(lambda: ports.is_ready(url), "the web server")
    if plan.demo:
        with Backend(settings) as backend:
            backend.transact(start_demo)
    print(f"ready {url}", flush=True)
    print(f"Open {address} to play. The data is in {settings.data}.", file=sys.stderr)
    if plan.demo:
        print(f"The bots' tournament is at {address}/tournaments/{ROUND_ROBIN}.", file=sys.stderr)
        print(f"Their club, with an arena to join, is at {address}/clubs/{CLUB}.", file=sys.stderr)
