"""The web application that agents and people work in."""
