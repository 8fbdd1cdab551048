"""`make bench`: compbench's environment beside a stock BrowserEnv, and the other speed targets."""
