"""A sentence-embedding model in ONNX form. Importing this module needs the `semantic` extra."""

from __future__ import annotations

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from strata.services.search import prepared
from strata.services.search.semantic import Matrix, ModelFiles

_MAX_TOKENS = 256
_BATCH = 32


def _tokenizer_text(path: Path) -> str:
    # Set in the file's own terms, since the methods for it differ before and after tokenizers 1.0.
    truncation = {"direction": "Right", "max_length": _MAX_TOKENS, "strategy": "LongestFirst", "stride": 0}
    return json.dumps(json.loads(path.read_bytes()) | {"padding": None, "truncation": truncation})


def _session(graph: Path, *, is_optimised: bool = False, save_as: Path | None = None) -> Any:
    onnxruntime.disable_telemetry_events()
    options, levels = onnxruntime.SessionOptions(), onnxruntime.GraphOptimizationLevel
    options.log_severity_level = 4
    # The higher level is for one kind of processor, and a home folder may be shared between machines.
    options.graph_optimization_level = levels.ORT_DISABLE_ALL if is_optimised else levels.ORT_ENABLE_EXTENDED
    options.add_session_config_entry("session.disable_prepacking", "1")
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    if save_as:
        options.optimized_model_filepath = str(save_as)
        options.add_session_config_entry("session.optimized_model_external_initializers_file_name", "weights")
    # The CPU provider alone: others that a build may carry can call remote endpoints.
    return onnxruntime.InferenceSession(str(graph), options, providers=["CPUExecutionProvider"])


class OnnxEncoder:
    def __init__(self, session: Any, tokenizer: str, first_token: bool, fingerprint: str = "", width: int = 0) -> None:
        self._session = session
        self._inputs = [given.name for given in session.get_inputs()]
        loaded: Any = Tokenizer.from_str(tokenizer)
        self._tokenizer = loaded.compile() if hasattr(loaded, "compile") else loaded
        self.first_token, self.fingerprint, self.width = first_token, fingerprint, width
        if not fingerprint:
            # The weights are known by what they do, which is far quicker than hashing them.
            sample = self.encode(["Invoices, 2 kettles and the café's 돈"])
            self.fingerprint = hashlib.sha256(tokenizer.encode() + sample.round(3).tobytes()).hexdigest()
            self.width = int(sample.shape[1])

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
            output = output[:, 0] if self.first_token else output.mean(axis=1)
        return np.asarray(output, dtype=np.float32)


def shared_encoder(name: str, locate: Callable[[], ModelFiles]) -> OnnxEncoder:
    """`locate` is called only if there is no prepared copy: even importing the hub's client takes too long."""
    found = prepared.find(name)
    if found is None:
        files = locate()
        found = prepared.keep(name, files, lambda folder: _prepare(files, folder))
        if found is None:
            return _original(files)
    return _loaded(found.folder, found.about["first_token"], found.about["fingerprint"], found.about["width"])


def _original(files: ModelFiles, save_as: Path | None = None) -> OnnxEncoder:
    first_token = bool(files.pooling and json.loads(files.pooling.read_bytes()).get("pooling_mode_cls_token"))
    return OnnxEncoder(_session(files.graph, save_as=save_as), _tokenizer_text(files.tokenizer), first_token)


def _prepare(files: ModelFiles, folder: Path) -> dict[str, Any]:
    encoder = _original(files, save_as=folder / prepared.GRAPH)
    (folder / prepared.TOKENIZER).write_text(_tokenizer_text(files.tokenizer), encoding="ascii")
    return {"first_token": encoder.first_token, "fingerprint": encoder.fingerprint, "width": encoder.width}


@lru_cache(maxsize=2)
def _loaded(folder: Path, first_token: bool, fingerprint: str, width: int) -> OnnxEncoder:
    """A server asks for the model at every call. It is loaded again only when it has changed."""
    tokenizer = (folder / prepared.TOKENIZER).read_text("ascii")
    return OnnxEncoder(_session(folder / prepared.GRAPH, is_optimised=True), tokenizer, first_token, fingerprint, width)
