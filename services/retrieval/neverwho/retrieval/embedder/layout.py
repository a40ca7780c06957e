"""Reads a sentence-transformers folder, and says whether the int8 runtime can run it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from neverwho.retrieval.embedder.base import ModelError


@dataclass(frozen=True)
class Layout:
    layers: int
    heads: int
    width: int
    epsilon: float
    first_position: int
    max_tokens: int
    pooling: str
    lower_case: bool
    query_prompt: str
    passage_prompt: str


def read_layout(folder: Path) -> Layout | None:
    """Returns None for anything but a plain BERT-family encoder with CLS or mean pooling."""
    config = _settings(folder / "config.json")
    modules = _settings(folder / "modules.json")
    if not config and not modules:
        raise ModelError(f"{folder} holds no config.json; give the folder of a sentence-transformers model")
    kinds = [module["type"].rpartition(".")[2] for module in modules]
    if (
        kinds not in (["Transformer", "Pooling"], ["Transformer", "Pooling", "Normalize"])
        or config.get("model_type") not in ("bert", "roberta", "xlm-roberta")
        or config.get("hidden_act") != "gelu"
        or config.get("position_embedding_type", "absolute") != "absolute"
        or "auto_map" in config
        or not all((folder / file).exists() for file in ("model.safetensors", "tokenizer.json"))
    ):
        return None
    pooling = _pooling(_settings(folder / modules[1]["path"] / "config.json"))
    if pooling is None:
        return None

    encoder = _settings(folder / "sentence_bert_config.json")
    prompts = _settings(folder / "config_sentence_transformers.json").get("prompts", {})
    first_position = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
    positions = config["max_position_embeddings"] - first_position
    tokenizer_limit = _settings(folder / "tokenizer_config.json").get("model_max_length", positions)
    return Layout(
        layers=config["num_hidden_layers"],
        heads=config["num_attention_heads"],
        width=config["hidden_size"],
        epsilon=config.get("layer_norm_eps", 1e-12),
        first_position=first_position,
        max_tokens=min(encoder.get("max_seq_length") or tokenizer_limit, positions),
        pooling=pooling,
        lower_case=encoder.get("do_lower_case", False),
        query_prompt=prompts.get("query") or "",
        passage_prompt=prompts.get("document") or prompts.get("passage") or prompts.get("corpus") or "",
    )


def _pooling(config: dict[str, Any]) -> str | None:
    if not config.get("include_prompt", True):
        return None
    flags = [key for key, chosen in config.items() if key.startswith("pooling_mode_") and chosen]
    if config.get("pooling_mode") == "cls" or flags == ["pooling_mode_cls_token"]:
        return "cls"
    if config.get("pooling_mode") == "mean" or flags == ["pooling_mode_mean_tokens"]:
        return "mean"
    return None


def _settings(file: Path) -> Any:
    try:
        return json.loads(file.read_bytes()) if file.exists() else {}
    except ValueError as error:
        raise ModelError(f"{file} is not valid JSON; download or copy the model again") from error
