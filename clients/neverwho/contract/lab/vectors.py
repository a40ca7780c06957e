"""An embedder whose vectors are built, so that what is near a query is known and not left to chance."""

import zlib

import numpy as np

from neverwho.contract.sample import TOPIC
from neverwho.retrieval.embedder.base import Embedder, Vector, unit

_TOPIC_WORDS = frozenset(TOPIC.split())


class AxisEmbedder(Embedder):
    """Each word is one axis. The first is the topic's alone, so a text without it is orthogonal to it."""

    identity = "one axis for each word"
    dimensions = 128
    max_tokens = 512

    def embed_passage(self, text: str) -> Vector:
        vector = np.zeros(self.dimensions, np.float32)
        for word in text.lower().split():
            vector[0 if word in _TOPIC_WORDS else 1 + zlib.crc32(word.encode()) % (self.dimensions - 1)] += 1
        return unit(vector)

    def embed_query(self, text: str) -> Vector:
        return self.embed_passage(text)
