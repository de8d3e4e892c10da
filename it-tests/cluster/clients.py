"""S3 calls that record what they saw."""

import hashlib
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from botocore.exceptions import BotoCoreError, ClientError, EndpointConnectionError

from history import ABSENT, UNANSWERED, Call, Effect, first_unexplained
from nodes import Node

BUCKET = "bucket"
OK, UNAVAILABLE, BROKEN, NOT_SENT = "ok", "ServiceUnavailable", "broken connection", "not sent"
MISSING, REFUSED, CONFLICT = "NoSuchKey", "PreconditionFailed", "ConditionalRequestConflict"
FAILURES = {UNAVAILABLE, BROKEN, NOT_SENT}


@dataclass(frozen=True)
class Request:
    node: Node
    name: str
    key: str
    started: float
    ended: float
    outcome: str
    detail: str

    @property
    def seconds(self) -> float:
        return self.ended - self.started


def etag_of(body: bytes) -> str:
    return f'"{hashlib.md5(body).hexdigest()}"'


class Clients:
    """Any thread may call. Each method returns the request, and adds what it shows to the histories of the keys."""

    def __init__(self) -> None:
        self.requests: list[Request] = []
        self.histories: defaultdict[str, list[Call]] = defaultdict(list)
        self.last_seen: dict[str, str] = {}
        self._listings: list[tuple[Request, dict[str, str]]] = []

    def put(self, node: Node, key: str, body: bytes, only_over: str | None = None) -> Request:
        condition = {} if only_over is None else {"IfMatch": only_over} if only_over else {"IfNoneMatch": "*"}
        request, _ = self._send(
            node, "put", key, lambda: node.s3.put_object(Bucket=BUCKET, Key=key, Body=body, **condition)
        )
        if request.outcome == REFUSED and only_over is not None:
            self._record(request, key, Effect(excludes=(only_over, ABSENT)))
        elif request.outcome == MISSING and only_over:
            self._record(request, key, Effect(needs=ABSENT))
        else:
            self._wrote(request, Effect(needs=only_over, leaves=etag_of(body)))
        return request

    def delete(self, node: Node, key: str) -> Request:
        request, _ = self._send(node, "delete", key, lambda: node.s3.delete_object(Bucket=BUCKET, Key=key))
        self._wrote(request, Effect(leaves=ABSENT))
        return request

    def get(self, node: Node, key: str) -> Request:
        request, body = self._send(node, "get", key, lambda: node.s3.get_object(Bucket=BUCKET, Key=key)["Body"].read())
        if request.outcome in (OK, MISSING):
            self._record(request, key, Effect(needs=etag_of(body) if request.outcome == OK else ABSENT))
        return request

    def list(self, node: Node, prefix: str) -> Request:
        def etags() -> dict[str, str]:
            pages = node.s3.get_paginator("list_objects_v2").paginate(Bucket=BUCKET, Prefix=prefix)
            return {entry["Key"]: entry["ETag"] for page in pages for entry in page.get("Contents", [])}

        request, listed = self._send(node, "list", prefix, etags)
        if request.outcome == OK:
            self._listings.append((request, listed))
        return request

    def assert_linearizable(self, prefix: str) -> None:
        """A listing counts as a read of each key that it covers. No call may be in flight."""
        while self._listings:
            request, listed = self._listings.pop()
            for key in {key for key in self.histories if key.startswith(request.key)} | set(listed):
                self._record(request, key, Effect(needs=listed.get(key, ABSENT)))
        for key, history in self.histories.items():
            if key.startswith(prefix) and (call := first_unexplained(history)):
                before = sorted((each for each in history if each.started <= call.ended), key=lambda each: each.started)
                raise AssertionError("\n".join([f"No order explains {call} of {key}, after", *map(str, before[-30:])]))

    def outcomes(self, since: float = 0) -> Counter[str]:
        return Counter(request.outcome for request in self.requests if request.started >= since)

    def _wrote(self, request: Request, effect: Effect) -> None:
        if request.outcome == OK:
            self._record(request, request.key, effect)
        elif request.outcome not in (NOT_SENT, CONFLICT):
            self.histories[request.key].append(
                Call(request.started, UNANSWERED, effect, f"{request.name} by {request.node}")
            )

    def _record(self, request: Request, key: str, effect: Effect) -> None:
        self.histories[key].append(Call(request.started, request.ended, effect, f"{request.name} by {request.node}"))
        if (state := effect.needs if effect.leaves is None else effect.leaves) is not None:
            self.last_seen[key] = state

    def _send(self, node: Node, name: str, key: str, call: Callable[[], Any]) -> tuple[Request, Any]:
        started, reply, outcome, detail = time.monotonic(), None, OK, ""
        try:
            reply = call()
        except ClientError as error:
            outcome, detail = error.response["Error"]["Code"], str(error)
        except BotoCoreError as error:
            outcome, detail = NOT_SENT if isinstance(error, EndpointConnectionError) else BROKEN, str(error)
        request = Request(node, name, key, started, time.monotonic(), outcome, detail)
        self.requests.append(request)
        return request, reply
