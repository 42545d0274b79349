"""The one way in which Leafwise talks to a language model: any server that speaks OpenAI's chat protocol."""

from leafwise_core.model.adapter import Model
from leafwise_core.model.prompt import Message

__all__ = ["Message", "Model"]
