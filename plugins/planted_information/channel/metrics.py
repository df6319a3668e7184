"""Scores, in bits per sample."""

from planted_information import quantity
from planted_information.channel.task import information_rate

error = information_rate.metric(better="lower")(quantity.error)
bias = information_rate.metric(better=None)(quantity.bias)
value = information_rate.metric(better=None)(quantity.value)
