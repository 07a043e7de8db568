"""The exports of reference managers and bibliographic databases, as tables of papers."""
