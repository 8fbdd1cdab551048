"""One instance in a person's own browser, to play or to watch."""
