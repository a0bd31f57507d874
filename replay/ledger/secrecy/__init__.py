"""Which private values the replies show, and whether their reader may see them."""
