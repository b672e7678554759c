"""The Builds page: the list of runs, the view of a run, and the view of one build."""
