"""Each module here adds its click commands to symhive, and imports what is slow inside them."""
