"""Runs a BERT-family model in int8 on onnxruntime, without torch."""

from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from neverwho.retrieval.embedder.base import Embedder, ModelError, Vector, unit
from neverwho.retrieval.embedder.files import fingerprint
from neverwho.retrieval.embedder.graph import INPUT, build_graph
from neverwho.retrieval.embedder.layout import Layout
from neverwho.retrieval.embedder.weights import map_weights


class QuantisedEmbedder(Embedder):
    def __init__(self, folder: Path, layout: Layout) -> None:
        weights_file, tokenizer_file = folder / "model.safetensors", folder / "tokenizer.json"
        self.identity = f"int8-{layout.width}-{fingerprint([weights_file, tokenizer_file], repr(layout))}"
        self.dimensions = layout.width
        self.max_tokens = layout.max_tokens
        self._layout = layout

        weights = map_weights(weights_file)
        self._words = weights["embeddings.word_embeddings.weight"]
        options = onnxruntime.SessionOptions()
        # Callers bring their own threads, one text to each.
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False
        self._session = onnxruntime.InferenceSession(
            build_graph(weights, layout), options, providers=["CPUExecutionProvider"]
        )

        try:
            self._tokenizer = Tokenizer.from_buffer(tokenizer_file.read_bytes())
        except ValueError as error:
            raise ModelError(f"{tokenizer_file} is damaged; download or copy the model again") from error
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(layout.max_tokens)
        if hasattr(self._tokenizer.model, "_resize_cache"):
            # A cache of words would answer sooner for one that a hidden passage holds.
            self._tokenizer.model._resize_cache(0)

    def embed_query(self, text: str) -> Vector:
        return self._embed(self._layout.query_prompt + text)

    def embed_passage(self, text: str) -> Vector:
        return self._embed(self._layout.passage_prompt + text)

    def _embed(self, text: str) -> Vector:
        """A text longer than the model's window is the mean of its windows, so its end counts too."""
        encoding = self._tokenizer.encode((text.lower() if self._layout.lower_case else text).strip())
        total = np.zeros(self.dimensions, np.float32)
        for window in (encoding, *encoding.overflowing):
            words = self._words[window.ids].astype(np.float32)
            total += len(words) * unit(self._session.run(None, {INPUT: words[None]})[0])
        return unit(total)
