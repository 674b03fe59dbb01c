"""From the `[semantic]` table of strata.toml to a model, or to the reason why there is none.

The table may come from a stranger. So it can name a model of a well-known publisher, or a folder that is already on
this machine and did not come with the store. Anything else takes the user's own word, in the environment.
"""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from strata.core.model.errors import StrataError
from strata.services.search.semantic import ModelFiles, Semantic

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
PUBLISHERS = ("BAAI", "intfloat", "sentence-transformers", "Xenova")
OVERRIDE = "STRATA_SEMANTIC_MODEL"

_HUB_NAME = r"[A-Za-z0-9][\w.-]*/[A-Za-z0-9][\w.-]*"
_GRAPHS = ("onnx/model.onnx", "model.onnx")
_TOKENIZER = "tokenizer.json"
_POOLING = "1_Pooling/config.json"


def open_semantic(settings: Mapping[str, object], cache_dir: Path | None) -> tuple[Semantic | None, str | None]:
    """The model that `settings` switches on, with vectors kept in `cache_dir` (the store's `.strata`).

    If the model is wanted but cannot be had, the second item is a one-line notice.
    """
    enabled = settings.get("enabled", False)
    if enabled is False:
        return None, None
    try:
        if enabled is not True:
            raise _refusal("`enabled` under [semantic] in strata.toml is not true or false.", "Write it unquoted.")
        model = _choose(settings, cache_dir)
        from strata.services.search.encoder import shared_encoder

        if isinstance(model, Path):
            encoder = shared_encoder(os.path.abspath(model), lambda: _in_folder(model.absolute()))
        else:
            encoder = shared_encoder(model, lambda: _from_hub(model))
        return Semantic(encoder, cache_dir), None
    except ImportError:
        why = "the semantic extra is not installed. Install strata-md[semantic] from Strata's clone or Git URL."
    except StrataError as error:
        why = str(error)
    except Exception as error:  # The runtime, the tokenizer and the hub's client share no narrower base.
        why = f"the model did not load ({str(error)[:160]!r}). Check `model` under [semantic] in strata.toml."
    return None, f"Searching by keywords only: {why}"


def _refusal(message: str, hint: str) -> StrataError:
    return StrataError("semantic-unavailable", message, hint)


def _choose(settings: Mapping[str, object], cache_dir: Path | None) -> Path | str:
    """A folder, or a name on the hub."""
    if own := os.environ.get(OVERRIDE):
        folder = Path(own).expanduser()
        return own if re.fullmatch(_HUB_NAME, own) and not folder.is_dir() else folder
    model = settings.get("model", DEFAULT_MODEL)
    if not isinstance(model, str):
        raise _refusal("`model` under [semantic] in strata.toml is not text.", "Give a name or a folder, in quotes.")
    consent = f"If you trust it, set {OVERRIDE} to it."
    if re.fullmatch(_HUB_NAME, model):
        if model.partition("/")[0] not in PUBLISHERS:
            raise _refusal(f"the model {model[:200]!r} is not published by {', '.join(PUBLISHERS)}.", consent)
        return model
    folder = Path(model).expanduser()
    # Merely looking at \\host\share makes Windows call that host, as /net/host does under an automounter.
    remote = re.match(r"[\\/]{2}|/net/", model) or ".." in folder.parts
    if remote or not folder.is_absolute():
        raise _refusal(f"the model {model[:200]!r} is neither a name on the hub nor a full local path.", consent)
    store = (cache_dir.parent if cache_dir else Path.cwd()).resolve()
    checkout = next((place for place in (store, *store.parents) if (place / ".git").exists()), store)
    if folder.resolve().is_relative_to(checkout):
        raise _refusal(f"the model {model[:200]!r} lies in the store's repository, where nothing is run.", consent)
    return folder


def _in_folder(folder: Path) -> ModelFiles:
    graph = next((folder / name for name in _GRAPHS if (folder / name).is_file()), None)
    if graph is None or not (folder / _TOKENIZER).is_file():
        raise _refusal(
            f"there is no model in {str(folder)[:200]!r}.", f"It needs {_TOKENIZER} and {' or '.join(_GRAPHS)}."
        )
    return ModelFiles(graph, folder / _TOKENIZER, folder / _POOLING if (folder / _POOLING).is_file() else None)


def _from_hub(name: str) -> ModelFiles:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    # A model that is here already costs no request.
    if isinstance(cached := try_to_load_from_cache(name, _TOKENIZER), str):
        with suppress(StrataError):
            return _in_folder(Path(cached).parent)
    try:
        folder = Path(hf_hub_download(name, _TOKENIZER)).parent
    except Exception as error:
        hint = "Check the name and the network, or name a folder."
        raise _refusal(f"the model {name!r} could not be fetched ({type(error).__name__}).", hint) from error
    with suppress(Exception):  # Most models have no such file.
        hf_hub_download(name, _POOLING)
    for graph in _GRAPHS:
        with suppress(Exception):
            hf_hub_download(name, graph)
            return _in_folder(folder)
    raise _refusal(f"no ONNX file of the model {name!r} could be fetched.", f"Try again, or use {DEFAULT_MODEL}.")
