"""Figures with controls to play with. Call one as the only statement of a cell."""

from helpers.explorers.k import explore_k
from helpers.explorers.margin import explore_margin
from helpers.explorers.memory import explore_memory
from helpers.explorers.neighbours import explore_neighbours
from helpers.explorers.rbf import explore_rbf

__all__ = ["explore_k", "explore_margin", "explore_memory", "explore_neighbours", "explore_rbf"]
