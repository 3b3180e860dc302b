"""Steps on images and sampled signals: arrays in, arrays out."""
