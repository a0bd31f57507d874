"""Results as text and files. Log text stays text in each of them."""
