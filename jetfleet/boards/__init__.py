"""What a board's raw facts mean: its module, its stack and its telemetry."""
