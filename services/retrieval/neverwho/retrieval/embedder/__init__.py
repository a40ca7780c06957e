"""Turns text into vectors with any sentence-transformers model."""

from neverwho.retrieval.embedder.base import Embedder, ModelError, Vector
from neverwho.retrieval.embedder.files import fetch_model
from neverwho.retrieval.embedder.layout import read_layout
from neverwho.retrieval.embedder.reference import ReferenceEmbedder

__all__ = ["DEFAULT_MODEL", "Embedder", "ModelError", "Vector", "fetch_model", "load_embedder"]

DEFAULT_MODEL = "ibm-granite/granite-embedding-107m-multilingual"


def load_embedder(name_or_folder: str = DEFAULT_MODEL) -> Embedder:
    """Loads a model from a folder or the Hugging Face cache, downloading it the first time.

    BERT-family models run in int8 on onnxruntime. Others need the `torch` extra.
    """
    folder = fetch_model(name_or_folder)
    layout = read_layout(folder)
    if layout is None:
        return ReferenceEmbedder(name_or_folder, folder)
    # Only here, so that fetching a model does not pay for importing the runtime.
    from neverwho.retrieval.embedder.quantised import QuantisedEmbedder

    return QuantisedEmbedder(folder, layout)
