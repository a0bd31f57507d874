"""Text to speech acts and values."""
