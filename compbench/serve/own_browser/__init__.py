"""An agent that brings its own browser: what it does there is seen, counted and recorded."""
