"""Successful episodes as fine-tuning data."""
