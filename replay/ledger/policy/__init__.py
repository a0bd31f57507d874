"""What tools and policy services refused or capped, and whether a reply promises it all the same."""
