"""Those who play episodes, and the prompt that a language model plays from."""
