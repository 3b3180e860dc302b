"""The multi-layer perceptron that both papers use, its training, and measures of its results."""
