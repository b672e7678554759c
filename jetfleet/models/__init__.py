"""What a model file is, and the options that it is built with."""
