"""An agent that is a command line, which is started once for each episode."""
