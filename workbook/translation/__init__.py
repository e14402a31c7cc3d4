"""Editions in other languages, generated from the English masters and gettext catalogues."""

from workbook.translation.build import build_translations
from workbook.translation.catalogues import feedback_translations, languages
from workbook.translation.notebooks import translate_notebook

__all__ = ["build_translations", "feedback_translations", "languages", "translate_notebook"]
