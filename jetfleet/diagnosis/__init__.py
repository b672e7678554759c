"""What a log means: which lines are errors, whether the engine is ready, and if not, why."""
