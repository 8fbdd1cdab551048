"""The oracle in the browser. It reads the accessibility tree, and acts as any agent does."""
