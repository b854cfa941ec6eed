"""Many samples at once, in floats: fitting and predicting."""
