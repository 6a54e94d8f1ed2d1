"""The warm interpreter."""
