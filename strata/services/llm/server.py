"""A model reached through a server that speaks OpenAI's chat completions."""

from __future__ import annotations

import json
import time
from collections.abc import Callable, Iterable, Mapping
from typing import Any
from urllib.parse import urlsplit

from strata.core.model.errors import StrataError
from strata.core.text.secrets import mask
from strata.services.llm import refusals
from strata.services.llm.connection import CONTEXT, SECONDS, Model, Reply, count_in

RETRIES = 3
MAX_PAUSE = 30.0
MAX_BODY = 8 << 20
# The client adds headers from OPENAI_* variables, which are meant for another server and may hold a key.
# The last of these is its note to itself.
_OWN_HEADERS = ("host", "content-length", "accept-encoding", "connection", "x-stainless-raw-response")


class ServerModel(Model):
    def __init__(
        self,
        url: str,
        name: str,
        key: str | None = None,
        seconds: float = SECONDS,
        context: int = CONTEXT,
        pause: Callable[[float], None] = time.sleep,
    ) -> None:
        super().__init__(name, seconds, context)
        try:
            address = urlsplit(url)
            sound = address.scheme in ("http", "https") and address.hostname and address.port != 0
        except ValueError:
            sound = False
        if not sound:
            hint = "Give the whole address, such as http://127.0.0.1:8080/v1."
            raise StrataError("model-settings", f"{mask(url)!r} is not an http or https address.", hint)
        self._url = url.rstrip("/").removesuffix("/chat/completions")
        self._host = address.netloc.rpartition("@")[2]
        self._key = key
        self._pause = pause
        # Request fields that this server has turned down.
        self._unsupported: set[str] = set()

    def complete(self, prompt: str, schema: Mapping[str, Any] | None = None) -> Reply:
        try:
            import openai
        except ImportError:
            hint = "Install strata-md[llm] from Strata's clone or Git URL. --model-command needs nothing extra."
            raise StrataError("missing-extra", "--model-url needs the openai package.", hint) from None
        # Everything is explicit: the client would otherwise send OPENAI_API_KEY to whatever address it is given.
        with openai.OpenAI(
            base_url=self._url,
            api_key=self._key or "none",
            organization="",
            project="",
            timeout=self.seconds,
            max_retries=0,
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False, event_hooks={"request": [self._keep_own_headers]}
            ),
        ) as client:
            failures = 0
            while True:
                request = self._request(prompt, schema)
                try:
                    deadline = time.monotonic() + self.seconds
                    with client.chat.completions.with_streaming_response.create(**request) as response:
                        return self._reply(self._body(response.iter_bytes(), deadline))
                except openai.APITimeoutError:
                    raise self._late() from None
                except openai.APIConnectionError as error:
                    message = f"{self._host} could not be reached: {self._told(error.__cause__ or error)}."
                    raise StrataError("model-failed", message, "Start the server, or check --model-url.") from None
                except openai.APIStatusError as error:
                    status, said = error.status_code, error.response.text
                    if status in (400, 422) and self._drop_a_field(request, said):
                        continue
                    if not refusals.is_passing(status, said) or failures == RETRIES:
                        tries = f" on each of {failures + 1} tries" if failures == RETRIES else ""
                        message = f"{self._host} answered {status}{tries}: {self._told(said)}"
                        code = "model-timeout" if status == 408 else "model-failed"
                        raise StrataError(code, message, refusals.hint_for(status, said)) from None
                    self._pause(_pause_for(error.response.headers.get("retry-after"), failures))
                    failures += 1

    def _body(self, blocks: Iterable[bytes], deadline: float) -> str:
        """The client's time-out starts anew with each byte, and some servers send spaces while they work."""
        body = bytearray()
        try:
            for block in blocks:
                body += block
                if time.monotonic() > deadline or len(body) > MAX_BODY:
                    break
        # What is raised here comes from the client's HTTP library, which differs between its versions.
        except Exception as error:
            if time.monotonic() <= deadline:
                message = f"{self._host} broke off its answer: {self._told(error)}."
                raise StrataError("model-failed", message, refusals.BROKEN_OFF_HINT) from None
        if time.monotonic() > deadline:
            raise self._late()
        return body.decode("utf-8", "replace")

    def _late(self) -> StrataError:
        message = f"{self._host} did not answer in {self.seconds:g} seconds."
        return StrataError("model-timeout", message, "Raise --model-timeout.")

    def _request(self, prompt: str, schema: Mapping[str, Any] | None) -> dict[str, Any]:
        limit = "max_completion_tokens" if "max_tokens" in self._unsupported else "max_tokens"
        optional: dict[str, Any] = {limit: self.reply_tokens, "temperature": 0}
        if schema:
            optional["response_format"] = {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}
        supported = {field: value for field, value in optional.items() if field not in self._unsupported}
        return {"model": self.name, "messages": [{"role": "user", "content": prompt}], **supported}

    def _drop_a_field(self, request: Mapping[str, Any], said: str) -> bool:
        """Servers differ in which optional fields they take, and name the one that they do not."""
        said = said.replace("schema", "response_format").replace("grammar", "response_format")
        for field in ("max_tokens", "max_completion_tokens", "temperature", "response_format"):
            if field in request and field in said:
                self._unsupported.add(field)
                return True
        return False

    def _keep_own_headers(self, request: Any) -> None:
        """With a user and password in the address, the HTTP library has put those into `Authorization`."""
        kept = {name: request.headers[name] for name in _OWN_HEADERS if name in request.headers}
        key = request.headers["authorization"] if "@" in urlsplit(self._url).netloc else f"Bearer {self._key or 'none'}"
        request.headers.clear()
        request.headers.update({**kept, "Authorization": key, "User-Agent": "strata"})
        request.headers.update({"Accept": "application/json", "Content-Type": "application/json"})

    def _reply(self, body: str) -> Reply:
        answer = None
        try:
            answer = json.loads(body)
            choice, usage = answer["choices"][0], answer.get("usage")
            content = choice["message"].get("content") or ""
            text = content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            message = f"{self._host} did not answer with a chat completion: {self._told(body)}"
            # A gateway that has begun its answer can report a later failure only in the body.
            is_failure = isinstance(answer, dict) and isinstance(answer.get("error"), dict)
            hint = refusals.hint_for(500, body) if is_failure else refusals.WRONG_ADDRESS_HINT
            raise StrataError("model-failed", message, hint) from None
        ending = " ".join(
            str(choice.get(key) or "") for key in ("finish_reason", "native_finish_reason", "stop_reason")
        )
        if (refusal := choice["message"].get("refusal")) or refusals.is_declined(ending):
            message = f"{self._host} declined to answer: {self._told(refusal or ending)}"
            raise StrataError("model-failed", message, refusals.DECLINED_HINT)
        if (error := choice.get("error")) or refusals.is_broken_off(ending):
            message = f"{self._host} broke off its answer: {self._told(error or ending)}"
            raise StrataError("model-failed", message, refusals.BROKEN_OFF_HINT)
        counts = count_in(usage, "prompt_tokens"), count_in(usage, "completion_tokens")
        return Reply(text, refusals.is_cut_off(ending), *counts)

    def _told(self, said: object) -> str:
        text = str(said).replace(self._key, "[key]") if self._key else str(said)
        return " ".join(mask(text[:2000]).split())[:300]


def _pause_for(retry_after: str | None, failures: int) -> float:
    asked = retry_after or ""
    return min(float(asked) if asked.replace(".", "", 1).isdecimal() else 0.5 * 2.0**failures, MAX_PAUSE)
