"""Find sensitive values in text, and replace them in a conversation."""

from replay.privacy.pseudonyms import Pseudonymiser
from replay.privacy.sensitive import Sensitive, SensitiveKind, find_sensitive, mask, masked_alone

__all__ = ["Pseudonymiser", "Sensitive", "SensitiveKind", "find_sensitive", "mask", "masked_alone"]
