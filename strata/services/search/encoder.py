"""A sentence-embedding model in ONNX form. Importing this module needs the `semantic` extra."""

from __future__ import annotations

import hashlib
import json
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from strata.services.search.semantic import Matrix

_MAX_TOKENS = 256
_BATCH = 32


def _load_tokenizer(path: Path) -> Any:
    # Set in the file's own terms, since the methods for it differ before and after tokenizers 1.0.
    truncation = {"direction": "Right", "max_length": _MAX_TOKENS, "strategy": "LongestFirst", "stride": 0}
    settings = json.loads(path.read_bytes()) | {"padding": None, "truncation": truncation}
    tokenizer: Any = Tokenizer.from_str(json.dumps(settings))
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer


class OnnxEncoder:
    def __init__(self, graph: Path, tokenizer: Path, pooling: Path | None) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        # The CPU provider alone: others that a build may carry can call remote endpoints.
        self._session = onnxruntime.InferenceSession(str(graph), options, providers=["CPUExecutionProvider"])
        self._inputs = [given.name for given in self._session.get_inputs()]
        self._tokenizer = _load_tokenizer(tokenizer)
        self._first_token = bool(pooling and json.loads(pooling.read_bytes()).get("pooling_mode_cls_token"))
        # The weights are known by what they do, which is far quicker than hashing them.
        sample = self.encode(["Invoices, 2 kettles and the café's 돈"])
        self.fingerprint = hashlib.sha256(tokenizer.read_bytes() + sample.round(3).tobytes()).hexdigest()

    def encode(self, texts: Sequence[str]) -> Matrix:
        ids = [list(self._tokenizer.encode(text.encode("utf-8", "replace").decode()).ids) or [0] for text in texts]
        # Texts of one length run together. Padding would waste time and let a vector depend on its batch.
        by_length = defaultdict(list)
        for at, row in enumerate(ids):
            by_length[len(row)].append(at)
        vectors: dict[int, Matrix] = {}
        for group in by_length.values():
            for start in range(0, len(group), _BATCH):
                batch = group[start : start + _BATCH]
                vectors.update(zip(batch, self._run([ids[at] for at in batch]), strict=True))
        return np.stack([vectors[at] for at in range(len(texts))])

    def _run(self, rows: list[list[int]]) -> Matrix:
        ids = np.array(rows, dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output = self._session.run(None, {name: feed[name] for name in self._inputs})[0]
        if output.ndim == 3:
            output = output[:, 0] if self._first_token else output.mean(axis=1)
        return np.asarray(output, dtype=np.float32)


def shared_encoder(graph: Path, tokenizer: Path, pooling: Path | None) -> OnnxEncoder:
    """A server asks for the model at every call. It is loaded again only when its files change."""
    stats = [path.stat() for path in (graph, tokenizer, pooling) if path]
    return _loaded(graph, tokenizer, pooling, tuple((stat.st_mtime_ns, stat.st_size) for stat in stats))


@lru_cache(maxsize=2)
def _loaded(graph: Path, tokenizer: Path, pooling: Path | None, _stamps: object) -> OnnxEncoder:
    return OnnxEncoder(graph, tokenizer, pooling)
