"""The SQLModel tables, a module for each feature. Only a migration imports them, since SQLModel loads slowly."""
