"""A company's tables and records, and the one service through which they change."""
