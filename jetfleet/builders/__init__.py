"""From a model and a board's tools to the steps of a job."""
