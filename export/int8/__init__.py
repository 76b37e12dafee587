"""Makes the 8-bit copy of a pretrained encoder that an export holds."""
