"""Browsing stored runs, and stepping through their episodes."""
