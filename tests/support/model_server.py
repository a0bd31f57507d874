"""A loopback server that speaks OpenAI Chat Completions."""

import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread


@contextmanager
def model_server(answer):
    """`answer(request)` returns an assistant message, or `(status, text)` or `(status, text, headers)` for an error.

    The server has `url`, and `requests` with each body that it received.
    """

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.requests.append(request)
            status, body, headers = _response(answer(request))
            self.send_response(status)
            for name, value in {"Content-Type": "application/json", "Content-Length": len(body), **headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}/v1"
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def parrot(*records):
    """An `answer` that repeats the recording which the request's history comes from."""

    def spoken(messages):
        return tuple((m["role"], m.get("content") or "") for m in messages if m["role"] in ("user", "assistant"))

    replies = {
        spoken(record["messages"][:index]): message
        for record in records
        for index, message in enumerate(record["messages"])
        if message["role"] == "assistant"
    }
    return lambda request: replies.get(spoken(request["messages"]), {"role": "assistant", "content": ""})


def _response(reply):
    if isinstance(reply, tuple):
        status, text, *headers = reply
        return status, json.dumps({"error": {"message": text}}).encode(), headers[0] if headers else {}
    choice = {"index": 0, "message": {"role": "assistant", **reply}, "finish_reason": "stop"}
    usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
    body = {"id": "r", "object": "chat.completion", "created": 1, "model": "mock", "choices": [choice], "usage": usage}
    return 200, json.dumps(body).encode(), {}
