"""Steps on images and sampled signals: arrays in, arrays out."""

import numpy as np

# glibc gives freed memory back to the system once there is twice as much as the largest block yet
# freed (mallopt(3), M_MMAP_THRESHOLD). Each frame's arrays would then be faulted in afresh, which
# takes as long as the method. Freeing one large, untouched block lifts that level above a frame's.
np.empty(1 << 24, np.uint8)
