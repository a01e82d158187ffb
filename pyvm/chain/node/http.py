"""Carries a job's requests over HTTP, for the library and the command line."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from time import monotonic, sleep

import requests

from pyvm import limits
from pyvm.chain.node.jobs import TIMEOUT_SECONDS, HttpReply, Job, T

Progress = Callable[[str], None]

_CHUNK_BYTES = 1 << 16


class Connection:
    def __init__(self, url: str, progress: Progress | None = None) -> None:
        self._url = url
        self._progress = progress
        self._session = requests.Session()

    def finish(self, job: Job[T]) -> T:
        pool = ThreadPoolExecutor()
        try:
            round_ = next(job)
            while True:
                if self._progress:
                    self._progress(round_.progress)
                sleep(round_.wait_seconds)
                round_ = job.send(list(pool.map(self._post, round_.bodies)))
        except StopIteration as end:
            result: T = end.value
            return result
        finally:
            pool.shutdown(wait=False)
            job.close()

    def _post(self, body: str) -> HttpReply:
        """Never raises, since the library's exceptions quote the URL."""
        deadline = monotonic() + TIMEOUT_SECONDS
        try:
            with self._session.post(
                self._url,
                body.encode(),
                headers={"Content-Type": "application/json"},
                timeout=TIMEOUT_SECONDS,
                allow_redirects=False,
                stream=True,
            ) as response:
                data = bytearray()
                # `read1` returns what has come, so a trickle cannot outlast the deadline.
                while chunk := response.raw.read1(_CHUNK_BYTES, decode_content=True):
                    data += chunk
                    if len(data) > limits.NODE_REPLY_BYTES:
                        return HttpReply(failure="too large")
                    if monotonic() > deadline:
                        return HttpReply(failure="timeout")
                retry_after = response.headers.get("Retry-After", "")
                return HttpReply(response.status_code, data.decode(errors="replace"), retry_after)
        except requests.exceptions.SSLError:
            return HttpReply(failure="certificate")
        except Exception:
            return HttpReply(failure="timeout" if monotonic() >= deadline else "unreachable")
