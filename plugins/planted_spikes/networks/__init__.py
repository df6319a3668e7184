"""Networks of coupled cells: the model, the planted mosaic, and their spikes."""
