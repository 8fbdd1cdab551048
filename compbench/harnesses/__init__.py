"""Other programs' ways to an episode: a command line, Inspect and Harbor."""
