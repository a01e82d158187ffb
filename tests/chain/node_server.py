"""A JSON-RPC server on loopback, which counts what it is asked and can misbehave."""

import json
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

KEY = "s3cretK3yOfTheUser"


class RpcError(Exception):
    def __init__(self, code, message):
        self.error = {"code": code, "message": message}


class Raw(NamedTuple):
    """A whole HTTP reply, in place of the right one."""

    status: int
    body: object = ""
    headers: tuple = ()


def no_such_method(method):
    return RpcError(-32601, f"the method {method} does not exist/is not available")


def standard_only(answer):
    """As a public node is: with no tracer."""

    def limited(method, params):
        if not method.startswith("eth_"):
            raise no_such_method(method)
        return answer(method, params)

    return limited


class NodeServer(ThreadingHTTPServer):
    """`answer(method, params)` gives a result. `intercept(request)` may give a Raw."""

    daemon_threads = True
    request_queue_size = 256

    def __init__(self, answer, latency=0.0, cors=True):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer, self.latency, self.cors = answer, latency, cors
        self.intercept = lambda request: None
        self.asked = []  # (method, params), of those that were answered
        self.callers = []  # of each post: the connection, the path and the headers
        self.posts = []  # when each began and ended
        self.url = f"http://127.0.0.1:{self.server_port}/v2/{KEY}?token={KEY[::-1]}"

    @property
    def round_trips(self):
        """Posts that overlap in time count as one."""
        count, busy_until = 0, 0
        for began, ended in sorted(self.posts):
            if began >= busy_until:
                count, busy_until = count + 1, ended
        return count

    def reply_to(self, request):
        if isinstance(request, list):
            return [self.reply_to(each) for each in request]
        method, params = request["method"], request.get("params") or []
        try:
            outcome = {"result": self.answer(method, params)}
            self.asked.append((method, params))
        except RpcError as failure:
            outcome = {"error": failure.error}
        return {"jsonrpc": "2.0", "id": request["id"], **outcome}

    def handle_error(self, request, client_address):
        pass  # a client that hangs up is part of the tests


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_OPTIONS(self):
        self._send(Raw(204, "", [("Access-Control-Allow-Headers", "content-type, authorization")]))

    def do_POST(self):
        server, began = self.server, time.monotonic()
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])) or "[]")
        server.callers.append((self.client_address, self.path, self.headers))
        reply = server.intercept(request) or Raw(200, server.reply_to(request))
        time.sleep(max(began + server.latency - time.monotonic(), 0))
        server.posts.append((began, time.monotonic()))
        self._send(reply)

    def _send(self, reply):
        body = reply.body if isinstance(reply.body, str | bytes) else json.dumps(reply.body)
        body = body.encode() if isinstance(body, str) else body
        cors = [("Access-Control-Allow-Origin", "*")] if self.server.cors else []
        with suppress(OSError):
            self.send_response(reply.status)
            for name, value in [*reply.headers, *cors, ("Content-Length", len(body))]:
                self.send_header(name, value)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(answer, **options):
    with NodeServer(answer, **options) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
