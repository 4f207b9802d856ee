"""A trace as a picture of the pipeline: where rows go, and what learns from them."""

from fitlint.report.flow.mermaid import render_mermaid
from fitlint.report.flow.table import render_table

__all__ = ["render_mermaid", "render_table"]
