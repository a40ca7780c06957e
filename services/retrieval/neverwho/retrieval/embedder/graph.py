"""Builds the int8 ONNX graph of a BERT-family encoder straight from its weights.

The graph takes the word vectors of one text, as [1, tokens, width], and returns their pooled vector.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import NodeProto, TensorProto, helper, numpy_helper

from neverwho.retrieval.embedder.base import Vector
from neverwho.retrieval.embedder.layout import Layout
from neverwho.retrieval.embedder.weights import Weights

INPUT = "words"

# Without VNNI, x86 adds two products of uint8 and int8 in 16 bits. 2 * 255 * 64 is the most that fits,
# so weights within this bound never saturate, and every processor computes the same sums.
WEIGHT_LIMIT = 64

_FUSED = "com.microsoft"


def quantise(matrix: Vector) -> tuple[NDArray[np.int8], Vector]:
    """Returns whole-number weights and a scale for each column."""
    scales = np.maximum(np.abs(matrix).max(axis=0), 1e-12) / np.float32(WEIGHT_LIMIT)
    return np.rint(matrix / scales).astype(np.int8), scales


def build_graph(weights: Weights, layout: Layout) -> bytes:
    graph = _Graph(weights, layout)
    states = graph.embeddings()
    for number in range(layout.layers):
        # CLS pooling reads one token of the last layer, so the others need not be computed.
        first_only = layout.pooling == "cls" and number == layout.layers - 1
        states = graph.layer(f"encoder.layer.{number}", states, first_only=first_only)
    return graph.serialise(graph.node("ReduceMean", states, axes=[0, 1], keepdims=0))


class _Graph:
    def __init__(self, weights: Weights, layout: Layout) -> None:
        self._weights = weights
        self._layout = layout
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def embeddings(self) -> str:
        positions = self._weight("embeddings.position_embeddings.weight")[self._layout.first_position :]
        table = positions + self._weight("embeddings.token_type_embeddings.weight")[0]
        length = self.node("Shape", INPUT, start=1, end=2)
        return self._add_and_norm("embeddings", INPUT, self._head(self._constant(table[None]), length))

    def layer(self, name: str, states: str, *, first_only: bool) -> str:
        kept = self._head(states, self._constant(np.array([1]))) if first_only else states
        context = self.node(
            "MultiHeadAttention",
            self._linear(f"{name}.attention.self.query", kept),
            self._linear(f"{name}.attention.self.key", states),
            self._linear(f"{name}.attention.self.value", states),
            domain=_FUSED,
            num_heads=self._layout.heads,
        )
        attended = self._linear(f"{name}.attention.output.dense", context)
        states = self._add_and_norm(f"{name}.attention.output", attended, kept)
        # The norm's gain makes a few features many times larger than the rest, and they would take up the
        # whole 8-bit range. So the excess moves from the input into the weights, which leaves the product.
        gain = np.abs(self._weight(f"{name}.attention.output.LayerNorm.weight"))
        excess = np.maximum(gain / np.median(gain), 1)
        levelled = self.node("Mul", states, self._constant(1 / excess))
        inner = self.node("Gelu", self._linear(f"{name}.intermediate.dense", levelled, excess), domain=_FUSED)
        return self._add_and_norm(f"{name}.output", self._linear(f"{name}.output.dense", inner), states)

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"node{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def serialise(self, output: str) -> bytes:
        width = self._layout.width
        graph = helper.make_graph(
            self._nodes,
            "encoder",
            [helper.make_tensor_value_info(INPUT, TensorProto.FLOAT, [1, "tokens", width])],
            [helper.make_tensor_value_info(output, TensorProto.FLOAT, [width])],
            self._constants,
        )
        operators = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
        return helper.make_model(graph, opset_imports=operators, ir_version=8).SerializeToString()

    def _linear(self, name: str, states: str, gain: Vector | float = 1.0) -> str:
        matrix, scales = quantise((self._weight(f"{name}.weight") * gain).T)
        bias = self._constant(self._weight(f"{name}.bias"))
        inputs = (states, self._constant(matrix), self._constant(scales), "", bias)
        return self.node("DynamicQuantizeMatMul", *inputs, domain=_FUSED)

    def _add_and_norm(self, name: str, states: str, skip: str) -> str:
        return self.node(
            "SkipLayerNormalization",
            states,
            skip,
            self._constant(self._weight(f"{name}.LayerNorm.weight")),
            self._constant(self._weight(f"{name}.LayerNorm.bias")),
            domain=_FUSED,
            epsilon=self._layout.epsilon,
        )

    def _head(self, states: str, length: str) -> str:
        """The first `length` tokens."""
        return self.node(
            "Slice", states, self._constant(np.array([0])), length, self._constant(np.array([1]))
        )

    def _weight(self, name: str) -> Vector:
        return self._weights[name].astype(np.float32)

    def _constant(self, value: NDArray[Any]) -> str:
        name = f"constant{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(value, name))
        return name
