"""Reports, drawn from a saved run alone."""

from planted.reporting.index import index_page, overview
from planted.reporting.pages import display, write_report

__all__ = ["display", "index_page", "overview", "write_report"]
