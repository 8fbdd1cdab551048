"""Running episodes, and the folder that keeps them."""
