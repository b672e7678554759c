"""The Overview page: what needs the user, and a card for each board."""
