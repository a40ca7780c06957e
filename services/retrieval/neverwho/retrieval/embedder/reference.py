"""Runs any other model through sentence-transformers, in float32."""

import threading
from pathlib import Path

import numpy as np

from neverwho.retrieval.embedder.base import Embedder, ModelError, Vector, unit
from neverwho.retrieval.embedder.files import fingerprint


class ReferenceEmbedder(Embedder):
    def __init__(self, name_or_folder: str, folder: Path) -> None:
        try:
            from sentence_transformers import SentenceTransformer
        except ImportError as error:
            raise ModelError(
                f"the embedding model {name_or_folder!r} runs only through sentence-transformers; "
                "install neverwho's `torch` extra, or choose a BERT-family model"
            ) from error
        try:
            self._model = SentenceTransformer(name_or_folder, device="cpu").float()
        except (OSError, ValueError) as error:
            cause = str(error).partition("\n")[0]
            raise ModelError(f"cannot load {name_or_folder!r} ({cause}); choose another model") from error
        # The model reconfigures its tokenizer on each call.
        self._lock = threading.Lock()
        self.dimensions = len(self.embed_query("dimensions"))
        self.max_tokens = self._model.max_seq_length or 512
        files = sorted(file for file in folder.rglob("*") if file.suffix in (".safetensors", ".bin"))
        settings = repr((self.max_tokens, sorted(self._model.prompts.items())))
        self.identity = f"float32-{self.dimensions}-{fingerprint(files, settings)}"

    def embed_query(self, text: str) -> Vector:
        with self._lock:
            return unit(np.asarray(self._model.encode_query(text, show_progress_bar=False), np.float32))

    def embed_passage(self, text: str) -> Vector:
        with self._lock:
            return unit(np.asarray(self._model.encode_document(text, show_progress_bar=False), np.float32))
