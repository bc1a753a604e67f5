"""The edits that make a change, each checked where it is made."""
