"""From what the lab wants and what its boards have, to what has to be done, with reasons."""
