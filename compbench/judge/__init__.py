"""Judging episodes from video, with the database as ground truth."""
