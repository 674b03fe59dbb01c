"""Runs one agent client against a scripted model, and records what the client sent.

This is a program: `sessions.py` starts it in a network namespace of its own, with a job on standard input. It needs
nothing but the standard library. The job has the client's `command`, `cwd`, `env` and `stdin`, the `files` to write
first, and the model's `replies`. `{url}` in the environment and the files stands for the model's address.
"""

import fcntl
import json
import socket
import struct
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

SECONDS = 600
_SET_INTERFACE_FLAGS, _UP = 0x8914, 1
# Those that a user needed to bring up the loopback would keep Codex's sandbox from starting.
_NO_CAPABILITIES = ("setpriv", "--ambient-caps=-all", "--inh-caps=-all")


def anthropic_events(reply, number):
    if "text" in reply:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": reply["text"]}
    else:
        block = {"type": "tool_use", "id": f"toolu_{number}", "name": reply["name"], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(reply["input"])}
    usage = {"input_tokens": 10, "output_tokens": 5}
    message = {"id": f"msg_{number}", "type": "message", "role": "assistant", "model": "mock", "content": []}
    reason = "max_tokens" if reply.get("cut") else "end_turn" if "text" in reply else "tool_use"
    return [
        {"type": "message_start", "message": {**message, "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
        {"type": "message_stop"},
    ]


def openai_events(reply, number):
    if "text" in reply:
        content = [{"type": "output_text", "text": reply["text"]}]
        item = {"type": "message", "id": f"msg_{number}", "role": "assistant", "content": content}
    else:
        item = {**reply, "call_id": f"call_{number}"}
    usage = {"input_tokens": 10, "output_tokens": 5, "total_tokens": 15}
    return [
        {"type": "response.created", "response": {"id": f"resp_{number}"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": f"resp_{number}", "usage": usage}},
    ]


def gemini_events(reply, number):
    part = {"text": reply["text"]} if "text" in reply else {"functionCall": reply}
    candidate = {
        "content": {"role": "model", "parts": [part]},
        "finishReason": "MAX_TOKENS" if reply.get("cut") else "STOP",
    }
    usage = {"promptTokenCount": 10, "candidatesTokenCount": 5, "totalTokenCount": 15}
    return [{"candidates": [candidate], "usageMetadata": usage}]


ENDPOINTS = {"/v1/messages": anthropic_events, "/v1/responses": openai_events, ":streamGenerateContent": gemini_events}


class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = self.path.partition("?")[0]
        events = next((events for ending, events in ENDPOINTS.items() if path.endswith(ending)), None)
        if events is None:
            self.send_error(404)
            return
        requests, replies = self.server.requests, self.server.replies
        requests.append(json.loads(body))
        reply = replies[len(requests) - 1] if len(requests) <= len(replies) else {"text": "The script has ended."}
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in events(reply, len(requests)):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def log_message(self, *_):
        pass


def bring_up_loopback():
    if [name for _, name in socket.if_nameindex() if name.startswith(("eth", "en", "wl"))]:
        sys.exit("This must run in a network namespace of its own.")
    with socket.socket() as control:
        fcntl.ioctl(control, _SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", _UP))


def main():
    job = json.load(sys.stdin)
    bring_up_loopback()
    server = ThreadingHTTPServer(("127.0.0.1", 0), Model)
    server.requests, server.replies = [], job["replies"]
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}"
    for name, text in job["files"].items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text.replace("{url}", url), "utf-8")
    done = subprocess.run(
        [*_NO_CAPABILITIES, "timeout", "--kill-after=5", str(SECONDS), *job["command"]],
        cwd=job["cwd"],
        env={name: value.replace("{url}", url) for name, value in job["env"].items()},
        input=job["stdin"],
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    json.dump({"status": done.returncode, "output": done.stdout + done.stderr, "requests": server.requests}, sys.stdout)


if __name__ == "__main__":
    main()
