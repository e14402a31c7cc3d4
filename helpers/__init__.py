"""Drawing, measuring and checking for the notebooks. What is taught stays in the notebooks."""

from helpers.language import set_language
from helpers.memory import peak_memory
from helpers.search import nearest_neighbours

__all__ = ["nearest_neighbours", "peak_memory", "set_language"]
