"""What the source says. Nothing here changes it."""
