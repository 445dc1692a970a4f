"""A stand-in for the Messages API on loopback, which asks for given tool calls one by one."""

import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from socketserver import TCPServer, ThreadingMixIn
from typing import Any, Self

Json = dict[str, Any]


class MockApi(ThreadingMixIn, HTTPServer):
    daemon_threads = True

    def __init__(self, calls: list[tuple[str, Json]]) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.calls = {f"toolu_hookwright_{index}": call for index, call in enumerate(calls)}
        self.results: dict[str, str] = {}  # what the client said about each call
        self.was_reached = False
        self.url = f"http://127.0.0.1:{self.socket.getsockname()[1]}"

    def server_bind(self) -> None:
        TCPServer.server_bind(self)  # HTTPServer's own would look up a host name.

    def handle_error(self, *_: object) -> None:
        pass  # A client that is stopped drops its connections.

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def environment(self) -> dict[str, str]:
        """Any request for another host goes to this server too, as a proxy that refuses it."""
        proxies = dict.fromkeys(("HTTPS_PROXY", "HTTP_PROXY"), self.url) | {"NO_PROXY": "127.0.0.1"}
        return proxies | {"ANTHROPIC_BASE_URL": self.url, "ANTHROPIC_API_KEY": "not-a-key"}

    def next_block(self, request: Json) -> Json:
        self.was_reached = True
        for message in request["messages"]:
            for block in message["content"] if isinstance(message["content"], list) else ():
                if block["type"] == "tool_result":
                    content = block.get("content", "")
                    self.results[block["tool_use_id"]] = (
                        content if isinstance(content, str) else json.dumps(content)
                    )
        for use_id, (tool, tool_input) in self.calls.items():
            if request.get("tools") and use_id not in self.results:
                return {"type": "tool_use", "id": use_id, "name": tool, "input": tool_input}
        return {"type": "text", "text": "Finished."}


def _events(message: Json) -> list[Json]:
    (block,) = message["content"]
    if block["type"] == "text":
        opening, delta = block | {"text": ""}, {"type": "text_delta", "text": block["text"]}
    else:
        opening, delta = (
            block | {"input": {}},
            {"type": "input_json_delta", "partial_json": json.dumps(block["input"])},
        )
    return [
        {"type": "message_start", "message": message | {"content": [], "stop_reason": None}},
        {"type": "content_block_start", "index": 0, "content_block": opening},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {
            "type": "message_delta",
            "delta": {"stop_reason": message["stop_reason"]},
            "usage": message["usage"],
        },
        {"type": "message_stop"},
    ]


class _Handler(BaseHTTPRequestHandler):
    server: MockApi

    def do_POST(self) -> None:
        data = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        if self.path.split("?")[0] != "/v1/messages":
            self.send_error(404)
            return
        request = json.loads(data)
        block = self.server.next_block(request)
        message = {
            "id": f"msg_{len(self.server.results)}",
            "type": "message",
            "role": "assistant",
            "model": request["model"],
            "content": [block],
            "stop_reason": "end_turn" if block["type"] == "text" else "tool_use",
            "usage": {"input_tokens": 1, "output_tokens": 1},
        }
        stream = "".join(
            f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in _events(message)
        )
        kind, body = (
            ("text/event-stream", stream)
            if request.get("stream")
            else ("application/json", json.dumps(message))
        )
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_: Any, **__: Any) -> None:
        pass
