"""Results as HTML that needs no scripts and no other files."""

from .rendering import fragment, page, paper_page, statement_fragment

__all__ = ["fragment", "page", "paper_page", "statement_fragment"]
