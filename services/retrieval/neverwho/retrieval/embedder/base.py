"""What every embedder offers, whichever runtime is behind it."""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from neverwho.common.errors import SetupError

Vector = NDArray[np.float32]

# Their mean stands for the direction that all of a model's vectors share. Taking it from stored
# passages instead would let hidden text move a visible result. Changing them changes index entries.
_CENTRE_TEXTS = (
    "Employees must report the loss of a company device to the security team within one working day.",
    "The function returns a new list and raises an error if the argument is not a sequence.",
    "Revenue rose by 4 percent in the third quarter, while operating costs stayed flat.",
    "Either party may end this agreement by giving thirty days' notice in writing.",
    "Measurements at several temperatures agree well with the values that the theory predicts.",
    "To install the driver, edit the configuration file, set the option and restart the system.",
    "Orders can be returned within two weeks of delivery for a full refund.",
    "Patients who took the drug recovered sooner than those in the control group.",
    "The city was founded on the river in the twelfth century and grew through trade.",
    "Table 3 lists each field with its type, its default value and a short description.",
    "The committee met on Tuesday to review the plan and agreed on the next steps.",
    "Each request is queued, sent to the server and retried when the connection fails.",
    "직원은 연차 휴가를 사용하기 사흘 전까지 부서장의 승인을 받아야 한다.",
    "이 법을 위반한 자에게는 대통령령으로 정하는 바에 따라 과태료를 부과한다.",
    "올해 상반기 매출은 지난해 같은 기간보다 늘었으나 금리 상승으로 이익은 줄었다.",
    "시스템 접근 권한은 업무에 필요한 범위로 제한하고 정기적으로 점검하여야 한다.",
    "주문하신 상품은 결제 후 이틀 안에 발송되며 배송 조회는 홈페이지에서 할 수 있습니다.",
    "정부는 지역 주민을 위한 교육과 복지 사업을 내년부터 확대할 계획이다.",
)


class ModelError(SetupError):
    """The model cannot be loaded. The message names the cause and the remedy."""


class Embedder(ABC):
    """Thread-safe. Each text is encoded alone, so that no vector depends on another's text."""

    identity: str
    """Changes whenever the vectors would. The same for a model's name and for a copy in a folder."""
    dimensions: int
    max_tokens: int
    """How many tokens the model reads at once."""

    @abstractmethod
    def embed_query(self, text: str) -> Vector:
        """Returns the unit vector of a question."""

    @abstractmethod
    def embed_passage(self, text: str) -> Vector:
        """Returns the unit vector of a passage."""

    @cached_property
    def centre(self) -> Vector:
        """A typical vector: a constant of the model, which no stored text moves."""
        centre: Vector = np.mean([self.embed_passage(text) for text in _CENTRE_TEXTS], axis=0)
        return centre


def unit(vector: Vector) -> Vector:
    return vector / np.float32(max(float(np.linalg.norm(vector)), 1e-12))
