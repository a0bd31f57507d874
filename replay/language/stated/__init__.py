"""What a text states about things: values, attributes and names, and how firmly it states them."""
