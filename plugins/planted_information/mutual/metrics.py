"""Scores, in nats."""

from planted_information import quantity
from planted_information.mutual.task import mutual_information

error = mutual_information.metric(better="lower")(quantity.error)
bias = mutual_information.metric(better=None)(quantity.bias)
value = mutual_information.metric(better=None)(quantity.value)
